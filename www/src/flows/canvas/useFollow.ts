import { useReducedMotion } from "@mantine/hooks";
import { useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { useEffect } from "react";
import { useEditor } from "../store";
import { FIT } from "./Tools";

const READABLE_ZOOM = 0.6;

/** Keeps in view the node that the user was sent to, and the turn being simulated. */
export function useFollow() {
  const editor = useEditor();
  const { fitView, getNodesBounds } = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const duration = useReducedMotion() ? 0 : 300;

  useEffect(() => {
    function bringIntoView(ids: string[]) {
      const { width, height, transform } = viewportStore.getState();
      const [x, y, zoom] = transform;
      const box = getNodesBounds(ids);
      const [left, top] = [box.x * zoom + x, box.y * zoom + y];
      const inside =
        left >= 0 &&
        top >= 0 &&
        left + box.width * zoom <= width &&
        top + box.height * zoom <= height;
      if (inside && zoom >= READABLE_ZOOM) return;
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
  }, [editor, fitView, getNodesBounds, viewportStore, duration]);
}
