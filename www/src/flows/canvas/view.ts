import { useDebouncedCallback, useWindowEvent } from "@mantine/hooks";
import { type OnMove, useReactFlow } from "@xyflow/react";
import { useCallback, useRef, useState } from "react";
import { boxOf } from "../model/geometry";
import { type EditorState, useEditor } from "../store";

export const FIT = { maxZoom: 1, padding: { top: "56px", bottom: "24px", x: "28px" } } as const;
export const READABLE_ZOOM = 0.6;
export const MINIMAP = { width: 132, height: 92 };

/** For a flow that is too large to be read whole. */
const CLOSE_ZOOM = 0.8;
/** What the window has around the canvas. */
const FRAME = { width: 590, height: 190 };

const roomAt = (zoom: number) => ({
  width: (innerWidth - FRAME.width) / zoom,
  height: (innerHeight - FRAME.height) / zoom,
});

/** The lit path; else the whole flow if it can be read so; else what follows its start. */
function firstView({ flow, trail }: EditorState) {
  if (trail) return { ...FIT, nodes: [...trail.keys()].map((id) => ({ id })) };
  const nodes = Object.entries(flow.nodes);
  const boxes = nodes.map(([id, node]) => ({ id, ...boxOf(flow, id, node) }));
  const start = boxes[nodes.findIndex(([, { type }]) => type === "start")];
  const extent = (edges: number[]) => Math.max(...edges) - Math.min(...edges);
  const whole = roomAt(READABLE_ZOOM);
  const fits =
    extent(boxes.flatMap(({ x, width }) => [x, x + width])) <= whole.width &&
    extent(boxes.flatMap(({ y, height }) => [y, y + height])) <= whole.height;
  if (fits || !start) return FIT;
  const { width, height } = roomAt(CLOSE_ZOOM);
  const near = boxes.filter(
    (box) =>
      box === start ||
      (Math.abs(box.x - start.x) <= width / 2 && Math.abs(box.y + box.height - start.y) <= height),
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
