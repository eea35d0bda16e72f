/** A flow that is compiled once, and takes turns. */

import type { Flow, FlowCall, Progress, TurnResult } from "#types";
import { call } from "./engine.js";
import type { Input } from "./exchange.js";

export type CompileOptions = Omit<Input<"compile">, "flow">;

/** `now` is the current time by default. */
export type TurnOptions = Omit<Input<"turn">, "flow" | "now"> & { now?: Date };

/** A `body` that is a string or bytes is the response's text. No response means no answer came. */
export type ToolResponse = { status: number; body?: unknown } | undefined;

const unreachable = new FinalizationRegistry((flow: number) => call("dispose", { flow }));

export class CompiledFlow {
  readonly #flow: number;

  constructor(flow: Flow | string, options: CompileOptions = {}) {
    this.#flow = call("compile", { ...options, flow }).flow;
    unreachable.register(this, this.#flow);
  }

  /** Takes one turn. If `callTool` throws, so does this, and the old state still stands. */
  async turn(
    options: TurnOptions,
    callTool?: (call: FlowCall) => ToolResponse | Promise<ToolResponse>,
  ): Promise<TurnResult> {
    let progress = this.#begin(options);
    while ("call" in progress) {
      const { turn, call: request } = progress;
      try {
        progress = answer(turn, await callTool?.(request));
      } catch (error) {
        call("cancel", { turn });
        throw error;
      }
    }
    return progress;
  }

  #begin({ now, ...options }: TurnOptions): Progress {
    return call("turn", { ...options, flow: this.#flow, now: now?.getTime() ?? Date.now() });
  }
}

function answer(turn: number, response: ToolResponse): Progress {
  const { status, body } = response ?? {};
  const isText = typeof body === "string" || body instanceof Uint8Array;
  return isText ? call("answer", { turn, status }, body) : call("answer", { turn, status, body });
}
