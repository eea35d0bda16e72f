import { MultiSelect } from "@mantine/core";
import { useMemo, useState } from "react";
import { filled, own } from "../../records";
import { useCommonWords } from "../../ui/words";
import type { VariableType } from "../model/types";
import { asVariableName } from "../model/variables";
import { type Editor, useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { useField } from "./field";
import { Picker } from "./Picker";
import { useWords } from "./words";

export function declare(editor: Editor, name: string, type: VariableType) {
  editor.edit((draft) => {
    if (!own(draft.variables, name)) draft.variables = { ...draft.variables, [name]: { type } };
  });
}

export function useVariableChoices(only?: VariableType) {
  const { types } = useVocabulary();
  const variables = useEditorState(({ flow }) => flow.variables);
  return useMemo(
    () =>
      Object.entries(variables ?? {})
        .filter(([, { type }]) => !only || type === only)
        .map(([value, { type, description }]) => ({
          value,
          detail: [types[type], description].filter(Boolean).join(" · "),
        })),
    [variables, types, only],
  );
}

/** What channels tell of a customer, and whatever else the flow's variables expect of them. */
export function useIdentityChoices() {
  const { identity } = useCommonWords();
  const variables = useEditorState(({ flow }) => flow.variables);
  const expected = Object.values(variables ?? {}).flatMap(({ identity }) => identity ?? []);
  const keys = new Set([...expected, ...Object.keys(identity)]);
  return [...keys].map((value) => ({ value, detail: own(identity, value) }));
}

interface Props<Value> {
  field: string;
  description?: string;
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
  /** The type of a variable created here. */
  creates?: VariableType;
}

export function VariablePicker({
  field,
  creates = "text",
  onChange,
  ...props
}: Props<string> & { clearable?: boolean }) {
  const words = useWords();
  const editor = useEditor();
  return (
    <Picker
      {...useField(field)}
      {...props}
      choices={useVariableChoices()}
      placeholder={words.chooseOrCreate}
      other={words.create}
      toName={asVariableName}
      onChange={(name) => {
        if (name) declare(editor, name, creates);
        onChange(name);
      }}
    />
  );
}

export function VariablesPicker({ field, description, value, creates, onChange }: Props<string[]>) {
  const words = useWords();
  const editor = useEditor();
  const [search, setSearch] = useState("");
  const known = [
    ...new Set([...useVariableChoices().map((choice) => choice.value), ...(value ?? [])]),
  ];
  const typed = asVariableName(search);
  const offered =
    creates && typed && !known.includes(typed)
      ? [{ value: typed, label: words.create(typed) }]
      : [];
  return (
    <MultiSelect
      {...useField(field)}
      description={description}
      searchable
      hidePickedOptions
      placeholder={value?.length ? undefined : creates ? words.chooseOrCreate : words.choose}
      data={[...known, ...offered]}
      searchValue={search}
      onSearchChange={setSearch}
      value={value ?? []}
      onChange={(names) => {
        if (creates && names.includes(typed)) declare(editor, typed, creates);
        onChange(filled(names));
      }}
    />
  );
}
