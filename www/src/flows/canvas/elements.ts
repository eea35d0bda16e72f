/** A flow as React Flow's nodes and edges. Unchanged ones keep their identity, and so are not redrawn. */
import type { Edge, Node } from "@xyflow/react";
import { sameJson } from "../../json";
import { own } from "../../records";
import { outputLabel } from "../describe";
import { positionOf, sizeOf } from "../model/geometry";
import { outputsOf } from "../model/outputs";
import type { EditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { useWords } from "./words";

function reuse<Element extends { id: string }>(previous: Element[], wanted: Element[]): Element[] {
  const known = new Map(previous.map((element) => [element.id, element]));
  const elements = wanted.map((element) => {
    const old = known.get(element.id);
    const merged = { ...old, ...element };
    return old && sameJson(old, merged) ? old : merged;
  });
  const unchanged =
    elements.length === previous.length &&
    elements.every((element, at) => element === previous[at]);
  return unchanged ? previous : elements;
}

export function toNodes({ flow, selected }: EditorState, previous: Node[] = []): Node[] {
  const vocabulary = useVocabulary.current();
  const dragged = new Map(
    previous.filter((node) => node.dragging).map((node) => [node.id, node.position]),
  );
  const nodes = Object.entries(flow.nodes).map(([id, node]): Node => {
    const [x, y] = positionOf(flow, id);
    return {
      id,
      type: "card",
      data: {},
      position: dragged.get(id) ?? { x, y },
      selected: selected.includes(id),
      ariaLabel: `${vocabulary.nodes[node.type].name} ${id}`,
      ...sizeOf(node),
    };
  });
  return reuse(previous, nodes);
}

export function toEdges(
  { flow, lanes, trail, overlay }: EditorState,
  previous: Edge[] = [],
): Edge[] {
  const vocabulary = useVocabulary.current();
  const words = useWords.current();
  const edges = Object.entries(flow.nodes).flatMap(([source, node]) =>
    outputsOf(node).flatMap(({ target, ...output }): Edge[] => {
      if (!target || !own(flow.nodes, target)) return [];
      const taken = trail?.get(source)?.outputs.get(output.name);
      const mark = overlay?.outputs?.get(`${source}:${output.name}`);
      return [
        {
          id: `${source}:${output.field}`,
          type: "output",
          source,
          sourceHandle: output.field,
          target,
          className: taken ? `taken-${taken}` : mark?.alert ? "alert" : trail && "not-taken",
          data: { output: output.name, lane: lanes.get(`${source}:${output.field}`) },
          label: mark?.label,
          style: { "--weight": mark?.weight ?? 0 },
          ariaLabel: words.connection(source, outputLabel(output, vocabulary), target),
        },
      ];
    }),
  );
  return reuse(previous, edges);
}
