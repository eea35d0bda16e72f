import { Textarea, type TextareaProps } from "@mantine/core";
import { useState } from "react";
import { parseJson, prettyJson, sameJson } from "../json";
import { useCommonWords } from "./words";

interface Props extends Omit<TextareaProps, "value" | "onChange"> {
  value: unknown;
  /** Called only with valid JSON, or with `undefined` for blank text. */
  onChange: (value: unknown) => void;
}

/** For pasting an API's response. Long numbers keep every digit. */
export function JsonField({ value, onChange, ...props }: Props) {
  const words = useCommonWords();
  const [typed, setTyped] = useState<{ text: string; value: unknown; invalid?: boolean }>();
  const current = typed && sameJson(typed.value, value) ? typed : undefined;

  function type(text: string) {
    try {
      const parsed = text.trim() ? parseJson(text) : undefined;
      setTyped({ text, value: parsed });
      onChange(parsed);
    } catch {
      setTyped({ text, value, invalid: true });
    }
  }

  return (
    <Textarea
      autosize
      minRows={3}
      maxRows={14}
      spellCheck={false}
      classNames={{ input: "code" }}
      value={current?.text ?? (value === undefined ? "" : prettyJson(value).trimEnd())}
      error={current?.invalid && words.invalidJson}
      onChange={(event) => type(event.currentTarget.value)}
      {...props}
    />
  );
}
