/** Plain inputs tied to a field of the file. A blank one leaves the field out. */
import {
  NumberInput,
  Switch,
  TagsInput,
  Textarea,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { useState } from "react";
import { filled } from "../../records";
import { useField } from "./field";
import { useWords } from "./words";

interface Props<Value> {
  field: string;
  description?: string;
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
}

export function TextField({
  field,
  value,
  onChange,
  rows,
  ...props
}: Props<string> & { placeholder?: string; rows?: number }) {
  const shared = {
    ...useField(field),
    ...props,
    value: value ?? "",
    onChange: (event: { currentTarget: { value: string } }) =>
      onChange(event.currentTarget.value || undefined),
  };
  return rows ? <Textarea {...shared} autosize minRows={rows} /> : <TextInput {...shared} />;
}

const MOST = 100_000;

export function CountField({
  field,
  value,
  onChange,
  fallback,
  min = 1,
  ...props
}: Props<number> & { fallback?: number; min?: number }) {
  return (
    <NumberInput
      {...useField(field)}
      {...props}
      allowDecimal={false}
      allowNegative={false}
      hideControls
      min={min}
      max={MOST}
      clampBehavior="strict"
      placeholder={fallback?.toString()}
      value={value ?? ""}
      onChange={(typed) => onChange(typeof typed === "number" && typed >= min ? typed : undefined)}
    />
  );
}

export function SwitchField({
  field,
  value,
  onChange,
  fallback = false,
  description,
}: Props<boolean> & { fallback?: boolean }) {
  return (
    <Switch
      {...useField(field)}
      description={description}
      checked={value ?? fallback}
      onChange={({ currentTarget: { checked } }) =>
        onChange(checked === fallback ? undefined : checked)
      }
    />
  );
}

export function ListField({
  field,
  value,
  onChange,
  suggestions,
  description,
}: Props<string[]> & { suggestions?: string[] }) {
  return (
    <TagsInput
      {...useField(field)}
      description={description}
      data={suggestions}
      splitChars={[]}
      value={value ?? []}
      onChange={(items) => onChange(filled(items))}
    />
  );
}

interface NameProps extends Omit<TextInputProps, "value" | "onChange"> {
  value: string;
  taken: string[];
  toName: (text: string) => string;
  onRename: (name: string) => void;
}

/** A name that other things refer to, so it changes only once it is typed in full. */
export function NameInput({ value, taken, toName, onRename, ...props }: NameProps) {
  const words = useWords();
  const [typed, setTyped] = useState<string>();
  const name = toName(typed ?? value);
  const clashes = name !== value && taken.includes(name);

  function commit() {
    if (typed !== undefined && name && name !== value && !clashes) onRename(name);
    setTyped(undefined);
  }

  return (
    <TextInput
      {...props}
      spellCheck={false}
      value={typed ?? value}
      error={clashes ? words.taken : props.error}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && !clashes && commit()}
    />
  );
}
