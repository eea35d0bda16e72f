import { own } from "../../records";
import { describeValue } from "../../ui/describe";
import type { FlowFile, Step } from "../model/types";
import { variablesFilledBy } from "../model/variables";

export interface Visit {
  /** `here` is where the shown turn stopped; `now` is the rest of that turn. */
  when: "earlier" | "now" | "here";
  outputs: Map<string, "earlier" | "now">;
  /** The variables that the node fills, as they stand after the shown turn. */
  values: [name: string, value: string][];
}

export type Trail = Map<string, Visit>;

interface Turn {
  steps: Step[];
  changed?: Record<string, unknown>;
}

/** The variables as they stand after a turn. */
export function variablesAfter(turns: Turn[], last: number): Record<string, unknown> {
  const changes = turns.slice(0, last + 1).flatMap(({ changed }) => Object.entries(changed ?? {}));
  return Object.fromEntries([...new Map(changes)].filter(([, value]) => value !== null));
}

/** The nodes and outputs that light up, up to a turn. Nothing when no step was taken. */
export function trailOf(
  flow: FlowFile,
  turns: Turn[],
  shown = turns.length - 1,
): Trail | undefined {
  const trail: Trail = new Map();
  const variables = variablesAfter(turns, shown);
  turns.slice(0, shown + 1).forEach(({ steps }, turn) => {
    const when = turn === shown ? "now" : "earlier";
    const ours = steps.filter((step) => !step.flow || step.flow === flow.id);
    for (const step of ours) {
      const node = own(flow.nodes, step.node);
      if (!node) continue;
      const outputs = trail.get(step.node)?.outputs ?? new Map<string, typeof when>();
      if (step.output) outputs.set(step.output, when);
      const values = variablesFilledBy(node)
        .map((name): [string, string] => [name, describeValue(own(variables, name))])
        .filter(([, value]) => value !== "");
      trail.set(step.node, {
        when: when === "now" && step === ours.at(-1) ? "here" : when,
        outputs,
        values,
      });
    }
  });
  return trail.size > 0 ? trail : undefined;
}
