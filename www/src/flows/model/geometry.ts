import { own } from "../../records";
import { outputsOf } from "./outputs";
import type { FlowFile, FlowNode } from "./types";

export type Point = [x: number, y: number];

export const NODE_WIDTH = 224;
export const GAP = { x: 36, y: 46 };
export const ROW_HEIGHT = 110;
const OUTPUT_WIDTH = 92;

/** A node's size follows from its outputs, so nothing waits for the browser to measure it. */
export function sizeOf(node: FlowNode) {
  const outputs = outputsOf(node).length;
  return {
    width: Math.max(NODE_WIDTH, outputs * OUTPUT_WIDTH),
    height: outputs > 0 ? ROW_HEIGHT : 84,
  };
}

export const positionOf = (flow: FlowFile, id: string): Point =>
  (own(flow.layout, id) ?? [0, 0]) as Point;

/** The first place at or to the right of `wanted` where `node` covers no other. */
export function freeSpot(flow: FlowFile, node: FlowNode, [wantedX, y]: Point): Point {
  const { width, height } = sizeOf(node);
  const row = Object.entries(flow.nodes)
    .filter(([id]) => own(flow.layout, id))
    .map(([id, other]) => boxOf(flow, id, other))
    .filter((other) => other.y < y + height && y < other.y + other.height)
    .sort((left, right) => left.x - right.x);
  let x = wantedX;
  for (const other of row) {
    if (other.x < x + width && x < other.x + other.width) x = other.x + other.width + GAP.x;
  }
  return [x, y];
}

/** Under a node, where what follows it goes. */
export function below(flow: FlowFile, id: string): Point {
  const [x, y] = positionOf(flow, id);
  const node = own(flow.nodes, id);
  return [x, y + (node ? sizeOf(node).height : 0) + GAP.y];
}

export function boxOf(flow: FlowFile, id: string, node: FlowNode) {
  const [x, y] = positionOf(flow, id);
  return { x, y, ...sizeOf(node) };
}

export type Box = ReturnType<typeof boxOf>;
