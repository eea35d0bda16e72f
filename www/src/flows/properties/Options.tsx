import { Box, Group, SegmentedControl, Stack } from "@mantine/core";
import { X } from "lucide-react";
import { exactNumber, isNumber, showJson } from "../../json";
import { AddRow } from "../../ui/AddRow";
import { IconButton } from "../../ui/IconButton";
import { InsideList } from "../fields/ConditionBuilder";
import { TemplateField } from "../fields/TemplateField";
import { useWords as useFieldWords } from "../fields/words";
import { useVocabulary } from "../vocabulary";
import type { NodeOf } from "./form";
import { Section } from "./Section";
import { useWords } from "./words";

type Value = NodeOf<"collect">["options"];
type Fixed = Extract<Value, unknown[]>;

const BLANK = { label: "" };
const KINDS = {
  none: undefined,
  fixed: [BLANK, BLANK],
  list: { from: "", label: "{{item}}" },
} satisfies Record<string, Value>;

/** Typing over a number or a yes/no keeps its kind for as long as the text spells one. */
function retype(before: unknown, text: string): unknown {
  if (isNumber(before)) return exactNumber(text) ?? text;
  return typeof before === "boolean" && /^(true|false)$/.test(text) ? text === "true" : text;
}

function FixedOptions({
  options,
  onChange,
}: {
  options: Fixed;
  onChange: (options: Value) => void;
}) {
  const words = useWords();
  const { remove } = useFieldWords();
  return (
    <>
      <Group gap={4} className="detail" pr={26} mb={-6} aria-hidden>
        <Box flex={3}>{words.optionShown}</Box>
        <Box flex={2}>{words.optionSaved}</Box>
      </Group>
      {options.map((option, index) => {
        const name = words.option(index + 1);
        const set = (changes: object) => onChange(options.with(index, { ...option, ...changes }));
        return (
          <Group key={index} gap={4} wrap="nowrap" align="flex-start">
            <Stack flex={3} miw={0}>
              <TemplateField
                bare
                field={`options.${index}.label`}
                label={`${name}: ${words.optionLabel}`}
                hint={words.optionLabel}
                value={option.label}
                onChange={(label = "") => set({ label })}
              />
            </Stack>
            <Stack flex={2} miw={0}>
              <TemplateField
                bare
                plain
                field={`options.${index}.value`}
                label={`${name}: ${words.optionValue}`}
                hint={words.sameAsLabel}
                value={showJson(option.value)}
                onChange={(text) => set({ value: text && retype(option.value, text) })}
              />
            </Stack>
            <IconButton
              icon={X}
              label={remove(name)}
              size="sm"
              mt={7}
              onClick={() => onChange(options.length > 1 ? options.toSpliced(index, 1) : undefined)}
            />
          </Group>
        );
      })}
      <AddRow onClick={() => onChange([...options, BLANK])}>{words.addOption}</AddRow>
    </>
  );
}

export function Options({ value, onChange }: { value: Value; onChange: (options: Value) => void }) {
  const words = useWords();
  const { fields } = useVocabulary();
  const kinds = Object.keys(KINDS) as (keyof typeof KINDS)[];
  return (
    <Section field="options">
      <SegmentedControl
        size="xs"
        aria-label={fields.options}
        data={kinds.map((kind) => ({ value: kind, label: words.optionKinds[kind] }))}
        value={!value ? "none" : Array.isArray(value) ? "fixed" : "list"}
        onChange={(kind) => onChange(KINDS[kind])}
      />
      {Array.isArray(value) && <FixedOptions options={value} onChange={onChange} />}
      {value && !Array.isArray(value) && (
        <>
          <TemplateField
            expression
            field="options.from"
            label={words.optionFrom}
            value={value.from}
            onChange={(from = "") => onChange({ ...value, from })}
          />
          <InsideList list={value.from ?? ""}>
            <TemplateField
              field="options.label"
              label={words.optionLabel}
              value={value.label}
              onChange={(label = "") => onChange({ ...value, label })}
            />
            <TemplateField
              field="options.value"
              label={words.optionValue}
              hint={words.sameAsLabel}
              value={showJson(value.value)}
              onChange={(text) => onChange({ ...value, value: text })}
            />
          </InsideList>
        </>
      )}
    </Section>
  );
}
