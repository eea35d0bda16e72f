/** Where connections run so as to pass between the nodes, never behind them. */
import { own } from "../../records";
import { type Box, boxOf, GAP } from "./geometry";
import { outputsOf } from "./outputs";
import type { FlowFile, FlowNode } from "./types";

const CLEARANCE = GAP.x / 2;
const BETWEEN_LANES = 9;

type Span = [left: number, right: number];

/** The closest place to `wanted` that is inside none of the spans. */
function closestFree(wanted: number, spans: Span[]) {
  let [left, right] = [-Infinity, -Infinity];
  for (const [from, to] of spans.toSorted(([a], [b]) => a - b)) {
    if (from >= right && right > wanted) break;
    if (from >= right) left = from;
    right = Math.max(right, to);
  }
  if (wanted <= left || wanted >= right) return wanted;
  return wanted - left < right - wanted ? left : right;
}

/**
 * The x of the vertical stretch of each connection that needs one, by `node:field`: those that go back
 * up, and those with a node in their way. Connections to one node may share a lane.
 */
export function lanesOf(flow: FlowFile): Map<string, number> {
  const nodes = Object.entries(flow.nodes);
  const boxes = new Map(nodes.map(([id, node]) => [id, boxOf(flow, id, node)]));
  const all = [...boxes.values()];
  const taken: { id: string; x: number; top: number; bottom: number; to: Box }[] = [];

  for (const [source, node] of nodes) {
    outputsOf(node).forEach(({ field, target }, index, { length }) => {
      const [from, to] = [boxes.get(source), boxes.get(target ?? "")];
      if (!from || !to) return;
      const [exit, entry] = [from.x + (from.width * (index + 0.5)) / length, to.x + to.width / 2];
      const [left, right] = [Math.min(exit, entry), Math.max(exit, entry)];
      const leaves = from.y + from.height;
      const [top, bottom] = [Math.min(leaves, to.y), Math.max(leaves, to.y)];
      const level = all.filter(({ y, height }) => y < bottom && y + height > top);
      const descends = to.y > leaves;
      if (descends && !level.some(({ x, width }) => x < right && x + width > left)) return;

      const others = taken.filter(
        (lane) => lane.to !== to && lane.top < bottom && lane.bottom > top,
      );
      const x = closestFree(descends ? entry : (exit + entry) / 2, [
        ...level.map(({ x, width }): Span => [x - CLEARANCE, x + width + CLEARANCE]),
        ...others.map(({ x }): Span => [x - BETWEEN_LANES, x + BETWEEN_LANES]),
      ]);
      taken.push({ id: `${source}:${field}`, x, top, bottom, to });
    });
  }
  return new Map(taken.map(({ id, x }) => [id, x]));
}

const wiring = (node: FlowNode | undefined) => node && outputsOf(node).map(({ target }) => target);

/** Whether two revisions have the same lanes, as they do while a text is typed. */
export const sameLanes = (left: FlowFile, right: FlowFile) =>
  left.layout === right.layout &&
  Object.entries(right.nodes).every(([id, node]) => {
    const old = own(left.nodes, id);
    return old === node || String(wiring(old)) === String(wiring(node));
  });
