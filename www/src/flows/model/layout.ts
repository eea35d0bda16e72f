import { graphlib, layout } from "@dagrejs/dagre";
import { produce } from "immer";
import { own } from "../../records";
import { below, freeSpot, GAP, type Point, ROW_HEIGHT, sizeOf } from "./geometry";
import { outputsOf } from "./outputs";
import type { FlowFile, FlowNode } from "./types";

/** The most rows that a connection may descend and still have room made for it. */
const LONGEST = 4;

/**
 * The connections that shape the layout: the short ones that go down. Each row that a long one crosses
 * would cost as much as a node, and push its neighbours apart.
 */
function shapingConnections(nodes: [string, FlowNode][]) {
  const targets = new Map(
    nodes.map(([id, node]) => [id, outputsOf(node).map(({ target = "" }) => target)]),
  );
  const [entered, left] = [new Set<string>(), new Set<string>()];
  const descents: [from: string, to: string][] = [];
  function visit(id: string) {
    if (entered.has(id) || !targets.has(id)) return;
    entered.add(id);
    targets.get(id)?.forEach(visit);
    // A target that has not been left yet is on the way here, so that connection goes back up.
    for (const to of targets.get(id) ?? []) if (left.has(to)) descents.push([id, to]);
    left.add(id);
  }
  for (const id of targets.keys()) visit(id);

  const rows = new Map<string, number>();
  const row = (id: string) => rows.get(id) ?? 0;
  for (const [from, to] of descents.toReversed()) rows.set(to, Math.max(row(to), row(from) + 1));
  return descents.filter(([from, to]) => row(to) - row(from) <= LONGEST);
}

/** Top to bottom from the start, with each node's successors in the order of its outputs. */
export function tidyLayout(flow: FlowFile): Record<string, Point> {
  const nodes = Object.entries(flow.nodes).sort(
    ([, a], [, b]) => Number(b.type === "start") - Number(a.type === "start"),
  );
  // The library keys plain objects by id, so it gets ids of ours.
  const keys = new Map(nodes.map(([id], index) => [id, `n${index}`]));
  const boxes = nodes.map(([id, node]) => ({
    id,
    x: 0,
    y: 0,
    ...sizeOf(node),
    height: ROW_HEIGHT,
  }));

  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: GAP.x, ranksep: GAP.y });
  boxes.forEach((box, index) => graph.setNode(`n${index}`, box));
  for (const [from, to] of shapingConnections(nodes))
    graph.setEdge(keys.get(from) ?? "", keys.get(to) ?? "", {});
  if (nodes.length > 0) layout(graph, { disableOptimalOrderHeuristic: true });
  return Object.fromEntries(
    boxes.map(({ id, x, y, width }) => [id, [Math.round(x - width / 2), Math.round(y)]]),
  );
}

/** Gives a place to the nodes that lack one, as those written by hand or through MCP do. */
export function withLayout(flow: FlowFile): FlowFile {
  const entries = Object.entries(flow.nodes);
  const unplaced = entries.filter(([id]) => !own(flow.layout, id));
  if (unplaced.length === 0) return flow;
  if (unplaced.length > entries.length / 2) return { ...flow, layout: tidyLayout(flow) };
  return produce(flow, (draft) => {
    for (const [id, node] of unplaced) {
      const parent = entries.find(([, other]) =>
        outputsOf(other).some(({ target }) => target === id),
      );
      draft.layout = {
        ...draft.layout,
        [id]: freeSpot(draft, node, parent ? below(draft, parent[0]) : [0, 0]),
      };
    }
  });
}
