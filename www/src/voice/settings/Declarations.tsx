/** The named values that a call has: its variables, and the fields of its analysis. */
import { Checkbox, Group, Stack } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { Choice, Entries, type Field, Text } from "../../ui/form";
import { useSettingWords } from "../words";
import { useWords } from "./words";

type Declared = Schemas["AnalysisField"];
type Variable = Schemas["CallVariable"];

interface Props<Value> {
  value: Value;
  change: (value: Value) => void;
}

function Meaning<Value extends Declared>({ value, change }: Props<Value>) {
  const words = useSettingWords();
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap" flex={5}>
      <Choice
        label={words.type}
        labels={words.types}
        value={value.type}
        onChange={(type = "text") => change({ ...value, type })}
      />
      <Text
        label={words.description}
        flex={3}
        value={value.description}
        onChange={(description) => change({ ...value, description })}
      />
    </Group>
  );
}

export const AnalysisFields = (fields: Field<Record<string, Declared>>) => (
  <Entries {...fields} blank={{ type: "text" }} add={useWords().addField}>
    {(value, change) => <Meaning value={value} change={change} />}
  </Entries>
);

/** Prefixed, since a tool may have any name. */
const FROM = "from:";

function Origin({ value, change, tools }: Props<Variable> & { tools: string[] }) {
  const words = useWords();
  const { fixed, from } = value;
  const named = [...tools, ...(from ? [from.tool] : [])];
  const labels = {
    open: words.setByModel,
    fixed: words.setAtStart,
    ...Object.fromEntries(named.map((tool) => [FROM + tool, words.setByTool(tool)])),
  };
  function choose(key = "open") {
    const tool = key.startsWith(FROM) && { tool: key.slice(FROM.length), value: from?.value ?? "" };
    change({ ...value, fixed: key === "fixed" || undefined, from: tool || undefined });
  }
  return (
    <>
      <Choice<string>
        label={words.setBy}
        labels={labels}
        value={from ? FROM + from.tool : fixed ? "fixed" : "open"}
        onChange={choose}
      />
      {from && (
        <Text
          required
          label={words.toolValue}
          placeholder="{{body.plan}}"
          value={from.value}
          onChange={(template = "") => change({ ...value, from: { ...from, value: template } })}
        />
      )}
    </>
  );
}

const Sensitive = ({ value, change }: Props<Variable>) => (
  <Checkbox
    label={useWords().sensitive}
    checked={value.sensitive ?? false}
    onChange={({ target }) => change({ ...value, sensitive: target.checked || undefined })}
  />
);

export const CallVariables = ({
  tools,
  ...variables
}: Field<Record<string, Variable>> & { tools: string[] }) => (
  <Entries {...variables} blank={{ type: "text" }} add={useWords().addVariable} align="flex-start">
    {(value, change) => (
      <Stack gap="xs" flex={5}>
        <Meaning value={value} change={change} />
        <Origin value={value} change={change} tools={tools} />
        <Sensitive value={value} change={change} />
      </Stack>
    )}
  </Entries>
);
