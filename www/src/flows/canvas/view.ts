import { useDebouncedCallback, useWindowEvent } from "@mantine/hooks";
import { type OnMove, useReactFlow } from "@xyflow/react";
import { useCallback, useRef, useState } from "react";
import { boxOf } from "../model/geometry";
import { type EditorState, useEditor } from "../store";

export const FIT = { maxZoom: 1, padding: { top: "56px", bottom: "24px", x: "28px" } } as const;
export const READABLE_ZOOM = 0.6;

/** What the window has around the canvas. */
const FRAME = { width: 590, height: 170 };

/** The lit path; else the whole flow, or as much from its start as can be read. */
function firstView({ flow, trail }: EditorState) {
  if (trail) return { ...FIT, nodes: [...trail.keys()].map((id) => ({ id })) };
  const boxes = Object.entries(flow.nodes).map(([id, node]) => ({
    id,
    node,
    ...boxOf(flow, id, node),
  }));
  const start = boxes.find(({ node }) => node.type === "start") ?? boxes[0];
  if (!start) return FIT;
  const width = (innerWidth - FRAME.width) / READABLE_ZOOM;
  const height = (innerHeight - FRAME.height) / READABLE_ZOOM;
  const [first, last] = [
    Math.min(...boxes.map(({ x }) => x)),
    Math.max(...boxes.map(({ x, width }) => x + width)),
  ];
  const left = Math.max(first, Math.min(start.x + (start.width - width) / 2, last - width));
  const near = boxes.filter(
    (box) =>
      box === start ||
      (box.x >= left &&
        box.x + box.width <= left + width &&
        Math.abs(box.y + box.height - start.y) <= height),
  );
  return { ...FIT, nodes: near.map(({ id }) => ({ id })) };
}

/** React Flow's props for that view, which follows the window's size until the user takes over. */
export function useFirstView() {
  const editor = useEditor();
  const { fitView } = useReactFlow();
  const [fitViewOptions] = useState(() => firstView(editor.state()));
  const moved = useRef(false);
  const refit = () => moved.current || void fitView(firstView(editor.state()));
  useWindowEvent("resize", useDebouncedCallback(refit, 100));
  const onMove = useCallback<OnMove>((gesture) => void (moved.current ||= Boolean(gesture)), []);
  return { fitView: true, fitViewOptions, onMove };
}
