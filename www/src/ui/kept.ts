/** What the browser keeps, so that a reload loses nothing. */
import { compactJson, isRecord, parseJson } from "../json";
import { notifyFailure } from "./notify";
import { useCommonWords } from "./words";

const FORMAT = 1;

export function kept<Value>(name: string[], storage = localStorage) {
  const key = ["cauce", ...name].join("/");
  let warned = false;
  return {
    read(): Value | undefined {
      const stored = parseJson(storage.getItem(key) ?? "null");
      return isRecord(stored) && stored.format === FORMAT ? (stored.value as Value) : undefined;
    },
    write(value: Value) {
      try {
        storage.setItem(key, compactJson({ format: FORMAT, value }));
      } catch (error) {
        if (!warned) notifyFailure(error, useCommonWords.current().notKept);
        warned = true;
      }
    },
    forget: () => storage.removeItem(key),
  };
}
