/** Changes to a flow's graph. Each works on an Immer draft. */
import { produce } from "immer";
import { own, renameKey, without } from "../../records";
import { freeId } from "../../ui/ids";
import { type Point, positionOf } from "./geometry";
import { relink } from "./outputs";
import type { FlowFile, FlowNode, NodeType } from "./types";
import { variablesUsedBy } from "./variables";

export const blankRule = () => ({ var: "", op: "eq" as const, value: "" });

export function blankNode(type: NodeType, branch: string): FlowNode {
  return type === "condition" ? { type, branches: [{ id: branch, if: blankRule() }] } : { type };
}

export function placeNode(flow: FlowFile, id: string, node: FlowNode, [x, y]: Point) {
  flow.nodes[id] = node;
  flow.layout ??= {};
  flow.layout[id] = [Math.round(x), Math.round(y)];
}

export function removeNodes(flow: FlowFile, ids: string[]) {
  flow.nodes = without(flow.nodes, ids);
  flow.layout = without(flow.layout, ids);
  for (const node of Object.values(flow.nodes))
    relink(node, (target) => (ids.includes(target) ? undefined : target));
}

export function renameNode(flow: FlowFile, from: string, to: string) {
  flow.nodes = renameKey(flow.nodes, from, to);
  flow.layout = renameKey(flow.layout ?? {}, from, to);
  for (const node of Object.values(flow.nodes))
    relink(node, (target) => (target === from ? to : target));
}

/** Some nodes as a flow of their own, with the connections among them and the variables they use. */
export function fragmentOf(flow: FlowFile, ids: string[]): FlowFile {
  const others = Object.keys(flow.nodes).filter((id) => !ids.includes(id));
  const { format, id, nodes, layout } = produce(flow, (draft) => removeNodes(draft, others));
  const used = Object.values(nodes).flatMap(variablesUsedBy);
  const variables = Object.fromEntries(
    Object.entries(flow.variables ?? {}).filter(([name]) => used.includes(name)),
  );
  return { format, id, variables, nodes, layout };
}

/** Adds a fragment's nodes under free ids, with its top left corner at `corner`. Gives the ids. */
export function insertFragment(flow: FlowFile, fragment: FlowFile, corner: Point): string[] {
  const hasStart = Object.values(flow.nodes).some(({ type }) => type === "start");
  const nodes = Object.entries(fragment.nodes).filter(
    ([, { type }]) => type !== "start" || !hasStart,
  );
  const ids = new Map<string, string>();
  for (const [id] of nodes) ids.set(id, freeId(id, [...Object.keys(flow.nodes), ...ids.values()]));

  const [left, top] = cornerOf(fragment, [...ids.keys()]);
  for (const [id, node] of nodes) {
    const [x, y] = positionOf(fragment, id);
    const copy = produce(node, (draft) => relink(draft, (target) => ids.get(target)));
    placeNode(flow, ids.get(id) ?? id, copy, [corner[0] + x - left, corner[1] + y - top]);
  }
  for (const [name, variable] of Object.entries(fragment.variables ?? {})) {
    if (!own(flow.variables, name)) flow.variables = { ...flow.variables, [name]: variable };
  }
  return [...ids.values()];
}

export function cornerOf(flow: FlowFile, ids: string[]): Point {
  const positions = ids.map((id) => positionOf(flow, id));
  return [Math.min(...positions.map(([x]) => x)), Math.min(...positions.map(([, y]) => y))];
}
