import { isList, isRecord, showJson } from "../json";
import { useCommonWords } from "./words";

/** Any value, for someone who does not read JSON. */
export function describeValue(value: unknown): string {
  const { yes, no } = useCommonWords.current();
  const inner = (part: unknown) =>
    isList(part) || isRecord(part) ? `(${describeValue(part)})` : describeValue(part);
  if (typeof value === "boolean") return value ? yes : no;
  if (isList(value)) return value.map(inner).join(" · ");
  if (!isRecord(value)) return showJson(value ?? undefined);
  return Object.entries(value)
    .map(([key, part]) => `${key}: ${inner(part)}`)
    .join(", ");
}
