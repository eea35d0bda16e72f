/** JSON values as the editor handles them. Every digit of a number is kept. */
import { isNumber, LosslessNumber, parse, stringify } from "cauce/json";

export { isNumber, parse as parseJson, stringify as compactJson };

export const prettyJson = (value: unknown) => `${stringify(value, 2)}\n`;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

/** Text as it is, nothing for an absent value, and anything else as compact JSON. */
export function showJson(value: unknown): string {
  if (value === undefined) return "";
  return typeof value === "string" ? value : stringify(value);
}

/** The number that `text` spells in plain decimals. It shows as it was typed: `1.0` is not `1`. */
export const exactNumber = (text: string) =>
  /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? new LosslessNumber(text) : undefined;

const plainly = (number: unknown) => stringify(parse(stringify(number)));

/** Equality of JSON values, whatever the order of their keys. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (isList(left) && isList(right)) {
    return (
      left.length === right.length && left.every((item, index) => sameJson(item, right[index]))
    );
  }
  if (isRecord(left) && isRecord(right)) {
    return Object.keys({ ...left, ...right }).every((key) => sameJson(left[key], right[key]));
  }
  return isNumber(left) && isNumber(right) && plainly(left) === plainly(right);
}
