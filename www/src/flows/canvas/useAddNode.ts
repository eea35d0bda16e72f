import { useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { own } from "../../records";
import { freeId } from "../../ui/ids";
import { blankNode, placeNode } from "../model/edits";
import { below, freeSpot, NODE_WIDTH, type Point } from "../model/geometry";
import { link, outputsOf } from "../model/outputs";
import type { NodeType } from "../model/types";
import { useEditor } from "../store";
import { useVocabulary } from "../vocabulary";

export interface Origin {
  node: string;
  field: string;
}

export interface Spot {
  /** In window coordinates. */
  at: { x: number; y: number };
  from?: Origin;
}

/** The point of the flow at the middle of what is in view. */
export function useViewCenter() {
  const { viewportStore } = useReactFlowStoreApi();
  return (): Point => {
    const { width, height, transform } = viewportStore.getState();
    const [x, y, zoom] = transform;
    return [(width / 2 - x) / zoom - NODE_WIDTH / 2, (height / 2 - y) / zoom - 50];
  };
}

/** Adds a node at a spot. With none, it follows the selected node's first free output. */
export function useAddNode() {
  const editor = useEditor();
  const vocabulary = useVocabulary();
  const { screenToFlowPosition } = useReactFlow();
  const viewCenter = useViewCenter();

  function freeOutput(): Origin | undefined {
    const { flow, selected } = editor.state();
    const [id, ...others] =
      Object.keys(flow.nodes).length === 1 ? Object.keys(flow.nodes) : selected;
    const node = others.length === 0 ? own(flow.nodes, id) : undefined;
    const output = node && outputsOf(node).find(({ target }) => !target);
    return id && output ? { node: id, field: output.field } : undefined;
  }

  return (type: NodeType, spot?: Spot) => {
    const { flow } = editor.state();
    const id = freeId(vocabulary.nodes[type].name.toLowerCase(), Object.keys(flow.nodes));
    const node = blankNode(type, vocabulary.branch);
    const from = spot ? spot.from : type === "start" ? undefined : freeOutput();
    const dropped = spot && screenToFlowPosition(spot.at);
    const position: Point = dropped
      ? [dropped.x - NODE_WIDTH / 2, dropped.y]
      : freeSpot(flow, node, from ? below(flow, from.node) : viewCenter());

    editor.edit((draft) => {
      placeNode(draft, id, node, position);
      const origin = own(draft.nodes, from?.node);
      if (from && origin) link(origin, from.field, id);
    });
    editor.goTo({ node: id });
  };
}
