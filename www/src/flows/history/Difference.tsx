import { Badge, Group, Paper, Stack, Text } from "@mantine/core";
import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import { changedKeys } from "../../records";
import { type Change } from "../model/difference";
import type { FlowNode, Variable } from "../model/types";
import { NodeIcon } from "../NodeIcon";
import { useVocabulary } from "../vocabulary";
import classes from "./Difference.module.css";
import { type Facts, factsOf, nodeFacts, variableFacts } from "./facts";
import { useWords } from "./words";

/** Past this many changed words, comparing is slow and the result unreadable. */
const MOST_EDITS = 200;

export function Words({ before = "", after = "" }: { before?: string; after?: string }) {
  const edits = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [];
  const shared = edits.flatMap(({ value, added, removed }) => (added || removed ? [] : value));
  // Texts with little in common read better whole than woven together.
  const parts =
    shared.join("").trim().length > Math.min(before.length, after.length) / 2
      ? edits
      : [
          { value: before, removed: true, added: false },
          { value: after, removed: false, added: true },
        ].filter(({ value }) => value);
  return parts.map(({ value, added, removed }, index) =>
    added ? <ins key={index}>{value}</ins> : removed ? <del key={index}>{value}</del> : value,
  );
}

interface CardProps {
  heading: ReactNode;
  before?: Facts;
  after?: Facts;
}

function Card({ heading, before, after }: CardProps) {
  const words = useWords();
  const kind = !before ? "added" : !after ? "removed" : "changed";
  const labels = changedKeys(before, after).filter((label) => before?.[label] || after?.[label]);
  return (
    <Paper withBorder p="xs" role="listitem">
      <Group gap={7} wrap="nowrap" fz="sm">
        {heading}
        <Badge
          ml="auto"
          flex="none"
          color={{ added: "teal", removed: "red", changed: "gray" }[kind]}
        >
          {words[kind]}
        </Badge>
      </Group>
      <dl className={classes.facts}>
        {labels.map((label) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <Words before={before?.[label]} after={after?.[label]} />
            </dd>
          </div>
        ))}
      </dl>
    </Paper>
  );
}

const titled = (title: string, name: string) => (
  <>
    <b>{title}</b>
    <Text span inherit c="dimmed" truncate>
      {name}
    </Text>
  </>
);

/** Changes in the words of the forms, never as JSON. */
export function Difference({ changes }: { changes: Change[] }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const inPart = (wanted: Change["part"]) => changes.filter(({ part }) => part === wanted);
  const settings = (side: "before" | "after") =>
    factsOf(Object.fromEntries(inPart("settings").map((change) => [change.name, change[side]])));

  if (changes.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        {words.noChanges}
      </Text>
    );
  }
  return (
    <Stack gap="xs" role="list">
      {inPart("settings").length > 0 && (
        <Card
          heading={<b>{words.settings}</b>}
          before={settings("before")}
          after={settings("after")}
        />
      )}
      {inPart("variables").map(({ name, ...change }) => {
        const [before, after] = [change.before, change.after] as (Variable | undefined)[];
        return (
          <Card
            key={name}
            heading={titled(words.variable, name)}
            before={before && variableFacts(before)}
            after={after && variableFacts(after)}
          />
        );
      })}
      {inPart("nodes").map(({ name, ...change }) => {
        const [before, after] = [change.before, change.after] as (FlowNode | undefined)[];
        const { type } = (after ?? before) as FlowNode;
        const heading = (
          <>
            <NodeIcon type={type} size={22} />
            {titled(vocabulary.nodes[type].name, name)}
          </>
        );
        return (
          <Card
            key={name}
            heading={heading}
            before={before && nodeFacts(before)}
            after={after && nodeFacts(after)}
          />
        );
      })}
    </Stack>
  );
}
