import { graphlib, layout } from "@dagrejs/dagre";
import { produce } from "immer";
import { below, freeSpot, GAP, type Point, ROW_HEIGHT, sizeOf } from "./geometry";
import { outputsOf } from "./outputs";
import { own } from "./records";
import type { FlowFile } from "./types";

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
  nodes.forEach(([, node], index) => {
    for (const { target } of outputsOf(node)) {
      const key = keys.get(target ?? "");
      if (key) graph.setEdge(`n${index}`, key, {});
    }
  });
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
