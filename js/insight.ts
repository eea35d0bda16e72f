/** What a flow will do. Nothing real is called. */

import type { Exploration, Flow, ReplayReport, Scenario, TestReport, WorstCase } from "#types";
import { call } from "./engine.js";
import type { Input } from "./exchange.js";

const RUNS_PER_BATCH = 500;

/** Scenarios that take every output, and the outputs that none was found for. */
export function explore(
  flow: Flow | string,
  options?: Omit<Input<"explore">, "flow">,
): Exploration {
  return call("explore", { ...options, flow });
}

/** Runs scenarios, and says which outputs none of them takes. */
export function test(
  flow: Flow | string,
  scenarios: (Scenario | string)[],
  options?: Omit<Input<"test">, "flow" | "scenarios">,
): TestReport {
  return call("test", { now: new Date().toISOString(), ...options, flow, scenarios });
}

export function worstCase(flow: Flow | string, flows: (Flow | string)[] = []): WorstCase {
  return call("worstCase", { flow, flows });
}

/** Reruns recordings, each a line of JSON, against a draft. It yields the report after each batch. */
export function* replay(
  draft: Flow | string,
  recordings: Iterable<string>,
  options?: Omit<Input<"replay">, "flow">,
): Generator<ReplayReport> {
  let report = options?.report;
  const batch: string[] = [];
  const flush = () =>
    call("replay", { ...options, flow: draft, report }, batch.splice(0).join("\n"));
  for (const recording of recordings) {
    if (batch.push(recording) === RUNS_PER_BATCH) yield (report = flush());
  }
  yield flush();
}
