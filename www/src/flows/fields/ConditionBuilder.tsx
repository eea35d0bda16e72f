import { Badge, Group, Menu, SegmentedControl, Select, Stack } from "@mantine/core";
import { Ban, Check, Ellipsis, X } from "lucide-react";
import { type ReactNode, use, useMemo } from "react";
import { exactNumber, isList, isRecord, showJson } from "../../json";
import { AddRow } from "../../ui/AddRow";
import { choices } from "../../ui/form";
import { IconButton } from "../../ui/IconButton";
import { useCommonWords } from "../../ui/words";
import { blankRule } from "../model/edits";
import type { Condition, Operator } from "../model/types";
import { useVocabulary } from "../vocabulary";
import classes from "./fields.module.css";
import { ListsContext, pathsOf, useSamples } from "./samples";
import { TemplateField } from "./TemplateField";
import { ValueField, YesNo } from "./ValueField";
import { useWords } from "./words";

interface Props {
  value: Condition;
  onChange: (condition: Condition) => void;
  onRemove?: () => void;
}

const takesRules = (op?: Operator | null) => op === "some" || op === "every";
const takesNothing = (op?: Operator | null) => op === "empty" || op === "notEmpty";

/** The rule with another operator, keeping what that operator can still use. */
function withOperator(rule: Condition, op: Operator): Condition {
  if (takesNothing(op)) return { var: rule.var, op };
  if (takesRules(op)) return { var: rule.var, op, where: rule.where ?? blankRule() };
  const [single = ""] = isList(rule.value) ? rule.value : [rule.value];
  return {
    var: rule.var,
    op,
    value: op === "in" ? [single] : op === "matches" ? showJson(single) : single,
  };
}

/** Fields inside it can name each `item` of this list. */
export function InsideList({ list, children }: { list: string; children: ReactNode }) {
  const outer = use(ListsContext);
  return (
    <ListsContext value={useMemo(() => [...outer, list], [outer, list])}>{children}</ListsContext>
  );
}

function Operand({ value: rule, onChange }: Props) {
  const words = useWords();
  const samples = useSamples();
  const { op, value } = rule;
  const set = (value: unknown) => onChange({ ...rule, value });
  if (takesNothing(op)) return null;
  if (takesRules(op)) {
    return (
      <div className={classes.nested}>
        <InsideList list={rule.var ?? ""}>
          <ConditionBuilder
            value={rule.where ?? blankRule()}
            onChange={(where) => onChange({ ...rule, where })}
          />
        </InsideList>
      </div>
    );
  }
  if (op === "in" || isList(value) || isRecord(value))
    return <ValueField label={words.value} value={value} onChange={set} />;

  const sample = pathsOf(samples).find(([path]) => path === rule.var?.trim())?.[1];
  const yesOrNo =
    typeof value === "boolean" || (!value && (typeof sample === "boolean" || rule.var === "open"));
  if (yesOrNo && (op === "eq" || op === "ne") && typeof sample !== "string")
    return <YesNo label={words.value} value={value} onChange={set} />;
  const textual = op === "contains" || op === "matches";
  return (
    <TemplateField
      bare
      label={words.value}
      hint={op === "before" || op === "after" || op === "on" ? words.dateHint : words.value}
      value={showJson(value ?? "")}
      onChange={(text = "") => set(textual ? text : (exactNumber(text) ?? text))}
    />
  );
}

function Rule({ value: rule, onChange, actions }: Props & { actions: ReactNode }) {
  const words = useWords();
  const { operators } = useVocabulary();
  return (
    <Stack gap={6}>
      <Group gap={4} wrap="nowrap" align="flex-start">
        <Stack flex={1} miw={0}>
          <TemplateField
            bare
            expression
            label={words.subject}
            hint={words.subjectHint}
            value={rule.var}
            onChange={(subject = "") =>
              onChange({
                ...rule,
                var: subject,
                value: typeof rule.value === "boolean" ? "" : rule.value,
              })
            }
          />
        </Stack>
        {actions}
      </Group>
      <Select
        aria-label={words.operator}
        data={choices(operators)}
        value={rule.op}
        onChange={(op) => onChange(withOperator(rule, op as Operator))}
      />
      <Operand value={rule} onChange={onChange} />
    </Stack>
  );
}

function RuleGroup({ value: group, onChange, actions }: Props & { actions: ReactNode }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const joint = group.and ? "and" : "or";
  const parts = group[joint] ?? [];
  const set = (parts: Condition[]) =>
    onChange((parts.length === 1 && parts[0]) || { [joint]: parts });
  return (
    <Stack gap={6}>
      <Group justify="space-between" align="flex-start">
        <SegmentedControl
          size="xs"
          aria-label={words.match}
          data={[
            { value: "and", label: words.all },
            { value: "or", label: words.any },
          ]}
          value={joint}
          onChange={(chosen) => onChange({ [chosen]: parts })}
        />
        {actions}
      </Group>
      <Stack gap={6} className={classes.nested}>
        {parts.map((part, index) => (
          <Stack key={index} gap={6}>
            {index > 0 && (
              <Badge color="gray" size="sm">
                {vocabulary[joint]}
              </Badge>
            )}
            <Part
              value={part}
              onChange={(changed) => set(parts.with(index, changed))}
              onRemove={() => set(parts.toSpliced(index, 1))}
            />
          </Stack>
        ))}
        <AddButtons joint={joint} add={(part) => onChange({ [joint]: [...parts, part] })} />
      </Stack>
    </Stack>
  );
}

function AddButtons({ joint, add }: { joint: "and" | "or"; add: (part: Condition) => void }) {
  const words = useWords();
  return (
    <Group gap={4}>
      <AddRow onClick={() => add(blankRule())}>{words.addRule}</AddRow>
      <AddRow onClick={() => add({ [joint === "and" ? "or" : "and"]: [blankRule(), blankRule()] })}>
        {words.addGroup}
      </AddRow>
    </Group>
  );
}

/** A rule or a group, which `not` may turn around. */
function Part({ value, onChange, onRemove }: Props) {
  const words = useWords();
  const common = useCommonWords();
  const inner = value.not ?? value;
  const actions = (
    <Menu>
      <Menu.Target>
        <IconButton icon={Ellipsis} label={words.ruleActions} size="sm" mt={6} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          leftSection={<Ban />}
          rightSection={value.not && <Check />}
          onClick={() => onChange(value.not ?? { not: value })}
        >
          {words.negate}
        </Menu.Item>
        {onRemove && (
          <Menu.Item leftSection={<X />} onClick={onRemove}>
            {common.remove}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
  const Form = inner.not ? Part : (inner.and ?? inner.or) ? RuleGroup : Rule;
  return (
    <Stack gap={4}>
      {value.not && (
        <Badge color="yellow" size="sm">
          {words.negated}
        </Badge>
      )}
      <Form
        value={inner}
        actions={actions}
        onChange={(changed) => onChange(value.not ? { not: changed } : changed)}
      />
    </Stack>
  );
}

export function ConditionBuilder({ value, onChange }: Props) {
  return (
    <Stack gap={6}>
      <Part value={value} onChange={onChange} />
      {!value.and && !value.or && (
        <AddButtons joint="and" add={(part) => onChange({ and: [value, part] })} />
      )}
    </Stack>
  );
}
