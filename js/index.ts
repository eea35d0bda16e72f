/** What every entry point exports. A file is its JSON value, or its text. */

import type { Checked, Flow, Scenario, Simulation } from "#types";
import { call } from "./engine.js";
import type { Input } from "./exchange.js";
import { CompiledFlow, type CompileOptions } from "./flow.js";

export type * from "#types";
export { call };
export { CauceError, type Input, type Output } from "./exchange.js";
export type { CompiledFlow, CompileOptions, ToolResponse, TurnOptions } from "./flow.js";
export { explore, replay, test, worstCase } from "./insight.js";
export { parse, stringify } from "./json.js";

const now = () => new Date().toISOString();

/** Every problem of a flow. It throws only if the file cannot be read. */
export function check(flow: Flow | string, options?: Omit<Input<"check">, "flow">): Checked {
  return call("check", { ...options, flow });
}

/** Runs a scenario. Nothing real is called. */
export function simulate(
  flow: Flow | string,
  scenario: Scenario | string,
  options?: Omit<Input<"simulate">, "flow" | "scenario">,
): Simulation {
  return call("simulate", { now: now(), ...options, flow, scenario });
}

export function render(
  template: string,
  data?: object | string,
  options?: Omit<Input<"render">, "template" | "data">,
): string {
  return call("render", { now: now(), ...options, template, data });
}

export function compile(flow: Flow | string, options?: CompileOptions): CompiledFlow {
  return new CompiledFlow(flow, options);
}
