import { graphlib, layout } from "@dagrejs/dagre";
import { useId } from "react";
import { MAIN, type VoiceAgent } from "../data";
import classes from "./diagram.module.css";
import { useWords } from "./words";

const NODE = { width: 156, height: 44 };
const COUNT = { width: 34, height: 20 };
/** How far from a box's middle an arrow may meet it. */
const SPREAD = 12;
const LONGEST_NAME = 18;

interface Point {
  x: number;
  y: number;
}

/** Level at every point, so it passes through the count and overshoots nothing. */
function curve(points: Point[]) {
  const steps = points.map((to, at) => {
    const from = points[at - 1];
    if (!from) return `M${to.x},${to.y}`;
    const middle = (from.x + to.x) / 2;
    return `C${[middle, from.y, middle, to.y, to.x, to.y].join()}`;
  });
  return steps.join(" ");
}

/** An arrow's points, from the side of one box to the side of the other. */
function between(from: Point, to: Point, points: Point[]) {
  const inner = points.slice(1, -1);
  const side = (box: Point, toward = box) => ({
    x: box.x + (Math.sign(toward.x - box.x) * NODE.width) / 2,
    y: box.y + Math.max(-SPREAD, Math.min(SPREAD, toward.y - box.y)),
  });
  return [side(from, inner[0]), ...inner, side(to, inner.at(-1))];
}

function arrange({ nodes, transitions }: VoiceAgent) {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 18, edgesep: 14, ranksep: 110, marginx: 8, marginy: 8 });
  // The ids are the user's, and the library keeps them as an object's keys.
  const key = (id: string) => `node ${id}`;
  for (const { id } of nodes) graph.setNode(key(id), { ...NODE });
  for (const { id, from, to } of transitions)
    graph.setEdge(key(from), key(to), { ...COUNT, labelpos: "c" }, id);
  layout(graph);
  const center = (id: string) => graph.node(key(id)) as Point;
  return {
    ...(graph.graph() as { width: number; height: number }),
    boxes: nodes.map((node) => ({ ...node, ...center(node.id) })),
    arrows: transitions.map((each) => {
      const { from, to, id } = each;
      const edge = graph.edge(key(from), key(to), id) as Point & { points: Point[] };
      return { ...each, ...edge, points: between(center(from), center(to), edge.points) };
    }),
  };
}

/** A picture of what the two tables say. */
export function Diagram({ agent }: { agent: VoiceAgent }) {
  const tip = useId();
  const { width, height, boxes, arrows } = arrange(agent);
  return (
    <div className={classes.frame} role="img" aria-label={useWords().diagram} tabIndex={0}>
      <svg width={width} height={height}>
        <marker
          id={tip}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={6}
          markerHeight={6}
          orient="auto"
        >
          <path className={classes.tip} d="M0,0 L8,4 L0,8 z" />
        </marker>
        {arrows.map(({ id, points, x, y, fired, trigger }) => (
          <g key={id} className={classes.arrow} data-trigger={trigger.type}>
            <path d={curve(points)} markerEnd={`url(#${tip})`} />
            <rect x={x - COUNT.width / 2} y={y - COUNT.height / 2} rx={10} {...COUNT} />
            <text x={x} y={y}>
              {new Intl.NumberFormat("en", { notation: "compact" }).format(fired)}
            </text>
          </g>
        ))}
        {boxes.map(({ id, name, x, y }) => (
          <g key={id} className={classes.node} data-main={id === MAIN}>
            <rect x={x - NODE.width / 2} y={y - NODE.height / 2} rx={10} {...NODE} />
            <text x={x} y={y}>
              {name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
