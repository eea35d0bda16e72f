/** Records are keyed by users' names, which may be "constructor" too. */
import { sameJson } from "./json";
export const own = <Value>(
  record: Record<string, Value> | null | undefined,
  key: string | null | undefined,
) => (record && typeof key === "string" && Object.hasOwn(record, key) ? record[key] : undefined);

export const without = <Value>(record: Record<string, Value> | null | undefined, keys: string[]) =>
  Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => !keys.includes(key)));

/** The same record with one key renamed in its place. */
export const renameKey = <Value>(record: Record<string, Value>, from: string, to: string) =>
  Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key === from ? to : key, value]),
  );

/** A list or record, unless it is empty: files leave those out. */
export const filled = <Value extends object>(value: Value) =>
  Object.keys(value).length > 0 ? value : undefined;

export const changedKeys = (before?: Record<string, unknown>, after?: Record<string, unknown>) =>
  Object.keys({ ...before, ...after }).filter(
    (key) => !sameJson(own(before, key), own(after, key)),
  );
