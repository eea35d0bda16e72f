import { outputsOf } from "./outputs";
import { own } from "./records";
import type { FlowFile, FlowNode } from "./types";

export type Point = [x: number, y: number];

export const NODE_WIDTH = 224;
export const GAP = { x: 36, y: 52 };
const OUTPUT_WIDTH = 92;

/** A node's size follows from its outputs, so nothing waits for the browser to measure it. */
export function sizeOf(node: FlowNode) {
  const outputs = outputsOf(node).length;
  return { width: Math.max(NODE_WIDTH, outputs * OUTPUT_WIDTH), height: outputs > 0 ? 108 : 82 };
}

export const positionOf = (flow: FlowFile, id: string): Point =>
  (own(flow.layout, id) ?? [0, 0]) as Point;

/** The first place at or to the right of `wanted` where `node` covers no other. */
export function freeSpot(flow: FlowFile, node: FlowNode, [wantedX, y]: Point): Point {
  const { width, height } = sizeOf(node);
  const row = Object.entries(flow.nodes)
    .filter(([id]) => own(flow.layout, id))
    .map(([id, other]) => ({ at: positionOf(flow, id), ...sizeOf(other) }))
    .filter((other) => other.at[1] < y + height && y < other.at[1] + other.height)
    .sort((left, right) => left.at[0] - right.at[0]);
  let x = wantedX;
  for (const other of row) {
    if (other.at[0] < x + width && x < other.at[0] + other.width)
      x = other.at[0] + other.width + GAP.x;
  }
  return [x, y];
}

/** Under a node, where what follows it goes. */
export function below(flow: FlowFile, id: string): Point {
  const [x, y] = positionOf(flow, id);
  const node = own(flow.nodes, id);
  return [x, y + (node ? sizeOf(node).height : 0) + GAP.y];
}
