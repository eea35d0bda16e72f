/** Form fields over a file's values. An empty field saves nothing. */
import {
  Fieldset,
  Group,
  NumberInput,
  type NumberInputProps,
  Select,
  SimpleGrid,
  Stack,
  Textarea,
  type TextareaProps,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { X } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { sameJson } from "../json";
import { AddRow } from "./AddRow";
import { IconButton } from "./IconButton";
import { useCommonWords } from "./words";

export interface Field<Value> {
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
}

type Over<Value, Props> = Field<Value> & Omit<Props, keyof Field<Value>>;

/** The props of a field for each key of an object, which is absent while they all are. */
export function fieldsOf<Whole extends object>({ value, onChange }: Field<Whole>) {
  return <Key extends keyof Whole>(key: Key): Field<NonNullable<Whole[Key]>> => ({
    value: value?.[key] ?? undefined,
    onChange(part) {
      const whole = { ...value, [key]: part } as Whole;
      onChange(Object.values(whole).some((each) => each !== undefined) ? whole : undefined);
    },
  });
}

/** React passes a dialog's events on to the form that opened it, which must not be sent too. */
export const submitting = (submit: () => void) => (event: FormEvent) => {
  event.preventDefault();
  event.stopPropagation();
  submit();
};

export const Text = ({ value, onChange, ...props }: Over<string, TextInputProps>) => (
  <TextInput
    {...props}
    value={value ?? ""}
    onChange={(event) => onChange(event.currentTarget.value || undefined)}
  />
);

export const LongText = ({ value, onChange, ...props }: Over<string, TextareaProps>) => (
  <Textarea
    autosize
    minRows={2}
    {...props}
    value={value ?? ""}
    onChange={(event) => onChange(event.currentTarget.value || undefined)}
  />
);

export const Count = ({ value, onChange, ...props }: Over<number, NumberInputProps>) => (
  <NumberInput
    hideControls
    allowDecimal={false}
    allowNegative={false}
    {...props}
    value={value ?? ""}
    onChange={(typed) => onChange(typed === "" ? undefined : Number(typed))}
  />
);

/** A duration that is stored in milliseconds. */
export const Seconds = ({ value, onChange, ...props }: Over<number, NumberInputProps>) => (
  <Count
    allowDecimal
    {...props}
    value={typeof value === "number" ? value / 1000 : undefined}
    onChange={(seconds) => onChange(seconds && Math.round(seconds * 1000))}
  />
);

export const choices = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

interface ChoiceProps<Value> extends Field<Value> {
  label: string;
  description?: string;
  labels: Record<`${Value & (string | boolean)}`, string>;
  /** What leaving it unset means. Without it a value is required. */
  unset?: string;
}

export function Choice<Value extends string | boolean>(props: ChoiceProps<Value>) {
  const { labels, unset, value, onChange, ...text } = props;
  const shown = String(value ?? "");
  const read = (key: string | null) =>
    key === "true" || key === "false" ? key === "true" : key || undefined;
  return (
    <Select
      {...text}
      flex={2}
      data={choices({ ...(unset && { "": unset }), ...labels })}
      value={shown}
      onChange={(key) => key !== shown && onChange(read(key) as Value | undefined)}
    />
  );
}

export const Pair = ({ children }: { children: ReactNode }) => (
  <SimpleGrid cols={2} spacing="sm" verticalSpacing="xs" style={{ alignItems: "end" }}>
    {children}
  </SimpleGrid>
);

export const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <Fieldset legend={title} p="sm" m={0} styles={{ legend: { fontWeight: 600, fontSize: 13 } }}>
    <Stack gap="xs">{children}</Stack>
  </Fieldset>
);

interface RowsProps<Row> {
  rows: Row[];
  onChange: (rows: Row[]) => void;
  blank: Row;
  add: string;
  /** For rows of more than one line. */
  align?: "flex-start";
  children: (row: Row, change: (part: Partial<Row>) => void) => ReactNode;
}

export function Rows<Row>({ rows, onChange, blank, add, align, children }: RowsProps<Row>) {
  const { remove } = useCommonWords();
  return (
    <>
      {rows.map((row, at) => (
        <Group key={at} gap="xs" align={align ?? "flex-end"} wrap="nowrap">
          {children(row, (part) => onChange(rows.with(at, { ...row, ...part })))}
          <IconButton
            icon={X}
            label={remove}
            mb={4}
            mt={align && 28}
            onClick={() => onChange(rows.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <AddRow onClick={() => onChange([...rows, blank])}>{add}</AddRow>
    </>
  );
}

interface EntriesProps<Value> extends Field<Record<string, Value>> {
  blank: Value;
  add: string;
  align?: "flex-start";
  children: (value: Value, change: (value: Value) => void) => ReactNode;
}

/** A record as rows that start with a name. A name being typed may be blank or repeat another. */
export function Entries<Value>({ value, onChange, children, blank, ...rest }: EntriesProps<Value>) {
  type Row = { name: string; value: Value };
  const words = useCommonWords();
  const [typed, setTyped] = useState<Row[]>([]);
  const record = (rows: Row[]) => Object.fromEntries(rows.map((row) => [row.name, row.value]));
  const rows = sameJson(record(typed), value ?? {})
    ? typed
    : Object.entries(value ?? {}).map(([name, value]) => ({ name, value }));

  function type(rows: Row[]) {
    setTyped(rows);
    onChange(rows.length > 0 ? record(rows) : undefined);
  }

  return (
    <Rows rows={rows} onChange={type} blank={{ name: "", value: blank }} {...rest}>
      {(row, change) => (
        <>
          <Text
            required
            label={words.name}
            flex={2}
            error={rows.some((other) => other !== row && other.name === row.name)}
            value={row.name}
            onChange={(name = "") => change({ name })}
          />
          {children(row.value, (value) => change({ value }))}
        </>
      )}
    </Rows>
  );
}
