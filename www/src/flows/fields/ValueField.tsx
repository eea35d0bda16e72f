/** Any JSON value, built with forms: text with markers, a number, yes or no, a list or a group. */
import { Autocomplete, Group, Menu, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { Check, Ellipsis, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { exactNumber, isList, isNumber, isRecord, showJson } from "../../json";
import { own, without } from "../../records";
import { AddRow } from "../../ui/AddRow";
import { IconButton } from "../../ui/IconButton";
import { useCommonWords } from "../../ui/words";
import classes from "./fields.module.css";
import { type Choice, Picker } from "./Picker";
import { TemplateField } from "./TemplateField";
import { useWords } from "./words";

const BLANKS = { text: "", number: 0, boolean: true, list: [], object: {}, null: null };
type Kind = keyof typeof BLANKS;

function kindOf(value: unknown): Kind {
  if (isNumber(value)) return "number";
  if (isList(value)) return "list";
  if (isRecord(value)) return "object";
  return value === null ? "null" : typeof value === "boolean" ? "boolean" : "text";
}

function convert(value: unknown, kind: Kind): unknown {
  if (kind === kindOf(value)) return value;
  if (kind === "number") return exactNumber(showJson(value)) ?? 0;
  return kind === "text" && isNumber(value) ? showJson(value) : BLANKS[kind];
}

interface Props {
  label: string;
  field?: string;
  value: unknown;
  onChange: (value: unknown) => void;
  /** Text stands for itself, with no markers. */
  literal?: boolean;
  /** The value is a path, such as one of these. */
  paths?: string[];
}

export function YesNo({ label, value, onChange }: Props) {
  const words = useCommonWords();
  return (
    <SegmentedControl
      aria-label={label}
      data={[
        { value: "true", label: words.yes },
        { value: "false", label: words.no },
      ]}
      value={showJson(value)}
      onChange={(chosen) => onChange(chosen === "true")}
    />
  );
}

function Digits({ label, literal, value, onChange }: Props) {
  const words = useWords();
  const [unfinished, setUnfinished] = useState<string>();
  return (
    <TextInput
      aria-label={label}
      size={literal ? "xs" : "sm"}
      inputMode="decimal"
      value={unfinished ?? showJson(value)}
      error={unfinished !== undefined && words.notANumber}
      onBlur={() => setUnfinished(undefined)}
      onChange={({ currentTarget: { value: text } }) => {
        const number = exactNumber(text);
        setUnfinished(number ? undefined : text);
        if (number) onChange(number);
      }}
    />
  );
}

export function ValueInput(props: Props) {
  const words = useWords();
  const { label, field, value, literal, paths, onChange } = props;
  if (paths)
    return (
      <Autocomplete aria-label={label} data={paths} value={showJson(value)} onChange={onChange} />
    );
  if (isRecord(value)) {
    return (
      <div className={classes.nested}>
        <PairsField
          {...{ field, value, literal, onChange }}
          add={words.addField}
          other={words.use}
        />
      </div>
    );
  }
  if (isList(value)) {
    return (
      <Stack gap={6} className={classes.nested}>
        {value.map((item, index) => (
          <ValueField
            key={index}
            label={`${label} ${index + 1}`}
            literal={literal}
            value={item}
            onChange={(changed) => onChange(value.with(index, changed))}
            onRemove={() => onChange(value.toSpliced(index, 1))}
          />
        ))}
        <AddRow onClick={() => onChange([...value, ""])}>{words.addItem}</AddRow>
      </Stack>
    );
  }
  if (value === null)
    return (
      <Text size="sm" c="dimmed">
        {words.kinds.null}
      </Text>
    );
  if (isNumber(value)) return <Digits {...props} />;
  if (typeof value === "boolean") return <YesNo {...props} />;
  return literal ? (
    <TextInput
      size="xs"
      aria-label={label}
      value={showJson(value)}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  ) : (
    <TemplateField
      bare
      label={label}
      field={field}
      value={showJson(value)}
      onChange={(text = "") => onChange(text)}
    />
  );
}

export function ValueField({
  onRemove,
  description,
  ...props
}: Props & { description?: ReactNode; onRemove?: () => void }) {
  const words = useWords();
  const { label, field, value, literal, onChange } = props;
  const inline = literal && !isList(value) && !isRecord(value);
  return (
    <div className={classes.value} data-inline={inline || undefined} data-field={field}>
      <Text component="div" fz={13} fw={500}>
        {label}
        {description && (
          <Text size="xs" c="dimmed">
            {description}
          </Text>
        )}
      </Text>
      <Group gap={0} wrap="nowrap">
        {!props.paths && (
          <Menu>
            <Menu.Target>
              <IconButton icon={Ellipsis} label={words.kind(label)} size="sm" />
            </Menu.Target>
            <Menu.Dropdown>
              {(Object.keys(BLANKS) as Kind[]).map((kind) => (
                <Menu.Item
                  key={kind}
                  rightSection={kind === kindOf(value) && <Check />}
                  onClick={() => onChange(convert(value, kind))}
                >
                  {words.kinds[kind]}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        )}
        {onRemove && (
          <IconButton icon={X} label={words.remove(label)} size="sm" onClick={onRemove} />
        )}
      </Group>
      <div>
        <ValueInput {...props} />
      </div>
    </div>
  );
}

interface PairsProps {
  field?: string;
  value: Record<string, unknown> | null | undefined;
  onChange: (value: Record<string, unknown>) => void;
  /** The label of the picker that adds a name. */
  add: string;
  choices?: Choice[];
  /** Names that have their row even while they have no value. */
  expected?: string[];
  other?: (name: string) => string;
  toName?: (text: string) => string;
  literal?: boolean;
  paths?: string[];
}

/** Names, each with a value. */
export function PairsField({
  field,
  value,
  onChange,
  add,
  choices = [],
  expected = [],
  other,
  toName = (text) => text.trim(),
  literal,
  paths,
}: PairsProps) {
  const names = [...new Set([...expected, ...Object.keys(value ?? {})])];
  return (
    <Stack gap="xs">
      {names.map((name) => (
        <ValueField
          key={name}
          label={name}
          description={choices.find((choice) => choice.value === name)?.detail}
          field={field && `${field}.${name}`}
          literal={literal}
          paths={paths}
          value={own(value, name)}
          onChange={(changed) =>
            onChange(
              changed === "" && expected.includes(name)
                ? without(value, [name])
                : { ...value, [name]: changed },
            )
          }
          onRemove={expected.includes(name) ? undefined : () => onChange(without(value, [name]))}
        />
      ))}
      <Picker
        className="adds"
        size="xs"
        variant="filled"
        leftSection={<Plus />}
        aria-label={add}
        placeholder={`${add}…`}
        choices={choices.filter((choice) => !names.includes(choice.value))}
        other={other}
        toName={toName}
        value={undefined}
        onChange={(name) => name && !names.includes(name) && onChange({ ...value, [name]: "" })}
      />
    </Stack>
  );
}
