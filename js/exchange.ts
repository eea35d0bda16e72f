/** Requests to the engine, whichever module answers them. */

import type { EngineError, Operations } from "#types";
import { parse, stringify } from "./json.js";

export type Input<Name extends keyof Operations> = Operations[Name]["input"];
export type Output<Name extends keyof Operations> = Operations[Name]["output"];

/** What the engine refused. An error in a file has its `line`, `column` and often a `help`. */
export class CauceError extends Error {
  override name = "CauceError";
  declare help?: string;
  /** The same in Spanish. */
  declare es?: { message: string; help?: string };
  declare file?: string;
  declare line?: number;
  declare column?: number;
  declare span?: { start: number; end: number };

  constructor({ message, ...details }: EngineError) {
    super(message);
    Object.assign(this, details);
  }
}

/** Runs one of the engine's operations. A `payload` is a body that needs no JSON escaping. */
export type Call = <Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
  payload?: string | Uint8Array,
) => Output<Name>;

const MAX_BYTES_PER_CHARACTER = 3;
const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 17);

export function caller(
  exchange: (request: Uint8Array, nameLength: number, jsonLength: number) => string,
): Call {
  return (name, input, payload = "") => {
    const head = name + stringify(input);
    const room = (head.length + payload.length) * MAX_BYTES_PER_CHARACTER;
    const request = room <= scratch.length ? scratch : new Uint8Array(room);
    const { written } = encoder.encodeInto(head, request);
    const length = written + (payload.length && append(payload, request.subarray(written)));
    const text = exchange(request.subarray(0, length), name.length, written - name.length);
    const answer = parse(text) as { ok: never; error?: EngineError };
    if (answer.error) throw new CauceError(answer.error);
    return answer.ok;
  };
}

function append(payload: string | Uint8Array, space: Uint8Array): number {
  if (typeof payload === "string") return encoder.encodeInto(payload, space).written;
  space.set(payload);
  return payload.length;
}
