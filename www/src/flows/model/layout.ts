import { graphlib, layout } from "@dagrejs/dagre";
import { produce } from "immer";
import { own } from "../../records";
import { below, freeSpot, GAP, type Point, ROW_HEIGHT, sizeOf } from "./geometry";
import { outputsOf } from "./outputs";
import type { FlowFile, FlowNode } from "./types";

/** How many of the connections into a node have a say in its place, besides the first. */
const MOST_ARRIVALS = 3;

/**
 * The connections that shape the layout. Laying out a long one costs as much as a node for each row it
 * crosses, so of the many into a shared node, such as a last resort, only the first and the last count.
 */
function shapingConnections(nodes: [string, FlowNode][]) {
  const known = new Map(nodes);
  const arrivals = new Map<string, string[]>();
  const targetsOf = (id: string) => {
    const node = known.get(id);
    return (node ? outputsOf(node) : []).flatMap(({ target }) =>
      target && known.has(target) ? target : [],
    );
  };
  const reached = new Set(nodes.slice(0, 1).map(([id]) => id));
  for (const id of reached) targetsOf(id).forEach((target) => reached.add(target));
  for (const id of new Set([...reached, ...known.keys()])) {
    for (const target of targetsOf(id)) {
      const [first = id, ...later] = arrivals.get(target) ?? [];
      arrivals.set(target, [first, ...[...later, id].slice(-MOST_ARRIVALS)]);
    }
  }
  return nodes.flatMap(([id]) =>
    targetsOf(id)
      .filter((target) => arrivals.get(target)?.includes(id))
      .map((target) => [id, target] as const),
  );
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
