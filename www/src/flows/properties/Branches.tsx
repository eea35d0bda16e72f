import { Group, Paper, Stack } from "@mantine/core";
import { ArrowDown, ArrowUp, X } from "lucide-react";
import { AddRow } from "../../ui/AddRow";
import { IconButton } from "../../ui/IconButton";
import { freeId } from "../../ui/ids";
import { ConditionBuilder } from "../fields/ConditionBuilder";
import { useError } from "../fields/field";
import { NameInput } from "../fields/inputs";
import { blankRule } from "../model/edits";
import { asName } from "../model/variables";
import { useVocabulary } from "../vocabulary";
import type { FormProps, NodeOf } from "./form";
import { Section } from "./Section";
import { useWords } from "./words";

type Branch = NonNullable<NodeOf<"condition">["branches"]>[number];

interface Props {
  branch: Branch;
  index: number;
  branches: Branch[];
  onChange: (branches: Branch[]) => void;
}

function BranchCard({ branch, index, branches, onChange }: Props) {
  const words = useWords();
  const field = `branches.${index}`;
  const error = useError(`${field}.if`);
  const others = branches.toSpliced(index, 1);
  const set = (changes: Partial<Branch>) =>
    onChange(branches.with(index, { ...branch, ...changes }));
  const move = (to: number) => onChange(others.toSpliced(to, 0, branch));
  return (
    <Paper withBorder p="xs" role="group" aria-label={words.branch(branch.id)} data-field={field}>
      <Stack gap="xs">
        <Group gap={2} wrap="nowrap">
          <NameInput
            aria-label={words.branchName}
            variant="filled"
            size="xs"
            flex={1}
            mr={4}
            styles={{ input: { fontWeight: 600 } }}
            value={branch.id}
            taken={["default", ...others.map(({ id }) => id)]}
            toName={asName}
            onRename={(id) => set({ id })}
          />
          {index > 0 && (
            <IconButton
              icon={ArrowUp}
              label={words.moveUp}
              size="sm"
              onClick={() => move(index - 1)}
            />
          )}
          {index < others.length && (
            <IconButton
              icon={ArrowDown}
              label={words.moveDown}
              size="sm"
              onClick={() => move(index + 1)}
            />
          )}
          <IconButton
            icon={X}
            label={words.removeBranch}
            size="sm"
            onClick={() => onChange(others)}
          />
        </Group>
        <Stack gap={6} data-field={`${field}.if`}>
          <ConditionBuilder
            value={branch.if ?? blankRule()}
            onChange={(condition) => set({ if: condition })}
          />
          {error && <div className="fault">{error}</div>}
        </Stack>
      </Stack>
    </Paper>
  );
}

export function ConditionForm({ node, bind }: FormProps<"condition">) {
  const words = useWords();
  const { onChange } = bind("branches");
  const branches = node.branches ?? [];
  const blank = {
    id: freeId(
      useVocabulary().branch,
      branches.map(({ id }) => id),
    ),
    if: blankRule(),
  };
  return (
    <Section field="branches">
      {branches.map((branch, index) => (
        <BranchCard key={index} {...{ branch, index, branches, onChange }} />
      ))}
      <AddRow onClick={() => onChange([...branches, blank])}>{words.addBranch}</AddRow>
    </Section>
  );
}
