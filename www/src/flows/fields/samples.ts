/** Example values of a flow's variables, for completions and previews. */
import { createContext, use, useMemo } from "react";
import { isRecord, parseJson } from "../../json";
import { own } from "../../records";
import { renderTemplate } from "../engine";
import type { Scenario, VariableType } from "../model/types";
import { outputPaths } from "../model/variables";
import { sampleMock } from "../simulator/scenario";
import { type EditorState, useEditorState } from "../store";

export type Samples = Record<string, unknown>;

/** The expressions of the lists that a field is inside, outermost first. The last one gives `item`. */
export const ListsContext = createContext<string[]>([]);

const EXAMPLES: Record<VariableType, unknown> = {
  text: undefined,
  number: 1500,
  date: "2027-03-10",
  document: "20-36647595-1",
  email: "ana@example.com",
  phone: "+5491155550100",
  boolean: true,
  list: [],
  object: {},
  file: undefined,
};

/** A sample response if a variable has one, else what the simulation gave it, else an example of its type. */
function samplesOf(
  {
    flow,
    scenario,
    workspace,
    simulation,
  }: Pick<EditorState, "flow" | "scenario" | "workspace" | "simulation">,
  callers: string[] = [],
): Samples {
  const simulated = simulation instanceof Error ? {} : simulation?.variables;
  const responses = new Map<string, unknown>();
  for (const node of Object.values(flow.nodes)) {
    const inner = node.type === "subflow" && own(workspace?.flows, node.flow);
    if (inner && !callers.includes(inner.id)) {
      const theirs = samplesOf({ flow: inner, scenario, workspace }, [...callers, flow.id]);
      for (const [name, path] of Object.entries(outputPaths(node.outputs)))
        responses.set(name, own(theirs, path));
    }
    if (node.type !== "action" || !node.tool || !node.saveAs) continue;
    const mocks = [...(own(scenario.mocks, node.tool) ?? []), sampleMock(node.tool, workspace)];
    const success = mocks.find(({ status, body }) => body && (status ?? 200) < 300);
    if (success) responses.set(node.saveAs, success.body);
  }
  return Object.fromEntries(
    Object.entries(flow.variables ?? {}).map(([name, { type }]) => [
      name,
      responses.get(name) ?? own(simulated, name) ?? EXAMPLES[type] ?? `‹${name}›`,
    ]),
  );
}

/** The first item of a list expression, as the engine works it out. */
export function firstItem(list: string, samples: Samples, scenario: Scenario): unknown {
  const text = renderTemplate(`{{${list} | first}}`, samples, scenario);
  if (text instanceof Error) return undefined;
  try {
    const item = parseJson(text);
    return isRecord(item) ? item : text;
  } catch {
    return text;
  }
}

export function useSamples(): Samples {
  const flow = useEditorState((state) => state.flow);
  const scenario = useEditorState((state) => state.scenario);
  const workspace = useEditorState((state) => state.workspace);
  const simulation = useEditorState((state) => state.simulation);
  const lists = use(ListsContext);
  return useMemo(
    () =>
      lists.reduce(
        (samples, list) => ({ ...samples, item: firstItem(list, samples, scenario) ?? {} }),
        samplesOf({ flow, scenario, workspace, simulation }),
      ),
    [flow, scenario, workspace, simulation, lists],
  );
}

const DEEPEST = 5;

/** Every path into a value, with what is there. A list is entered through its first item. */
export function pathsOf(value: unknown, depth = DEEPEST): [path: string, value: unknown][] {
  const entries = Array.isArray(value)
    ? Object.entries(value.slice(0, 1))
    : Object.entries(isRecord(value) ? value : {});
  if (depth === 0) return [];
  return entries.flatMap(([key, inner]) => [
    [key, inner] as [string, unknown],
    ...pathsOf(inner, depth - 1).map(([path, leaf]): [string, unknown] => [`${key}.${path}`, leaf]),
  ]);
}
