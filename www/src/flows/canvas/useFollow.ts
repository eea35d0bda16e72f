import { useReducedMotion } from "@mantine/hooks";
import { useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { useEffect } from "react";
import { useEditor } from "../store";
import { FIT, MINIMAP, READABLE_ZOOM } from "./view";

const MARGIN = 120;
const MINIMAP_GAP = 20;

/** The least move, plus some air, that puts a span inside the room. Nothing if it cannot fit. */
function shiftInto(start: number, length: number, room: number) {
  if (length > room) return undefined;
  const air = Math.min(MARGIN, (room - length) / 2);
  if (start < 0) return air - start;
  return start + length > room ? room - air - length - start : 0;
}

/** Keeps in view the node that the user was sent to, and the turn being simulated. */
export function useFollow() {
  const editor = useEditor();
  const { fitView, getNodesBounds, setViewport } = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const duration = useReducedMotion() ? 0 : 300;

  useEffect(() => {
    function bringIntoView(ids: string[]) {
      const { width, height, transform } = viewportStore.getState();
      const [x, y, zoom] = transform;
      const box = getNodesBounds(ids);
      const dx = shiftInto(box.x * zoom + x, box.width * zoom, width);
      const right = (box.x + box.width) * zoom + x + (dx ?? 0);
      const nearsMinimap = ids.length === 1 && right > width - MINIMAP.width - MINIMAP_GAP;
      const floor = height - (nearsMinimap ? MINIMAP.height + MINIMAP_GAP : 0);
      const dy = shiftInto(box.y * zoom + y, box.height * zoom, floor);
      if (zoom >= READABLE_ZOOM && dx !== undefined && dy !== undefined) {
        return void setViewport({ x: x + dx, y: y + dy, zoom }, { duration });
      }
      void fitView({
        ...FIT,
        nodes: ids.map((id) => ({ id })),
        maxZoom: Math.max(zoom, 0.85),
        duration,
      });
    }

    let frame = 0;
    /** Two frames on, for a panel that opens with this change to take its share of the width. */
    function soon(move: () => void) {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => (frame = requestAnimationFrame(move)));
    }

    const unsubscribe = editor.store.subscribe((state, before) => {
      if (state.overviews !== before.overviews) return soon(() => void fitView(FIT));
      // Beside an open panel, a node's form takes room from the canvas, perhaps where the node is.
      const crowded = state.panel && state.selected.length === 1 && before.selected.length === 0;
      if (crowded) return soon(() => bringIntoView(state.selected));
      const turnChanged = (["scenario", "shownTurn", "panel", "traced"] as const).some(
        (key) => state[key] !== before[key],
      );
      const lit = turnChanged
        ? [...(state.trail ?? [])].filter(([, { when }]) => when !== "earlier")
        : [];
      const ids =
        state.place?.node && state.place !== before.place
          ? [state.place.node]
          : lit.map(([id]) => id);
      if (ids.length > 0) soon(() => bringIntoView(ids));
    });
    return () => {
      unsubscribe();
      cancelAnimationFrame(frame);
    };
  }, [editor, fitView, getNodesBounds, setViewport, viewportStore, duration]);
}
