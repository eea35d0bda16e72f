/** What the browser keeps of an open flow, so that a reload loses nothing. */
import { compactJson, isRecord, parseJson } from "../json";
import { notifyFailure } from "../ui/notify";
import { useWords } from "./draft/words";

const FORMAT = 1;

export function kept<Value>(...name: string[]) {
  const key = ["cauce", ...name].join("/");
  let warned = false;
  return {
    read(): Value | undefined {
      const stored = parseJson(localStorage.getItem(key) ?? "null");
      return isRecord(stored) && stored.format === FORMAT ? (stored.value as Value) : undefined;
    },
    write(value: Value) {
      try {
        localStorage.setItem(key, compactJson({ format: FORMAT, value }));
      } catch (error) {
        if (!warned) notifyFailure(error, useWords.current().notKept);
        warned = true;
      }
    },
    forget: () => localStorage.removeItem(key),
  };
}
