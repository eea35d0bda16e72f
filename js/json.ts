/** JSON that keeps every digit: a long integer is a `bigint`, a long decimal a `LosslessNumber`. */

import * as lossless from "lossless-json";

export { LosslessNumber } from "lossless-json";

/** A double holds 15 digits, so text with no longer run of them loses none to `JSON.parse`. */
const LONG_NUMBER = /[\d.]{16}/;

const exactly: lossless.ParseOptions = {
  parseNumber(digits) {
    if (lossless.isSafeNumber(digits)) return Number(digits);
    return lossless.isInteger(digits) ? BigInt(digits) : new lossless.LosslessNumber(digits);
  },
  onDuplicateKey: ({ newValue }) => newValue,
};

export function parse(text: string): unknown {
  return LONG_NUMBER.test(text) ? lossless.parse(text, null, exactly) : JSON.parse(text);
}

export function stringify(value: unknown, indent?: number): string {
  return lossless.stringify(value, null, indent) ?? "null";
}

export function isNumber(value: unknown): value is number | bigint | lossless.LosslessNumber {
  return typeof value === "number" || typeof value === "bigint" || lossless.isLosslessNumber(value);
}
