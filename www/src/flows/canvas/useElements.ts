import { type OnDelete, type OnEdgesChange, type OnNodesChange } from "@xyflow/react";
import { useCallback, useEffect, useState } from "react";
import { own } from "../../records";
import { removeNodes } from "../model/edits";
import { link } from "../model/outputs";
import { useEditor } from "../store";
import { toEdges, toNodes } from "./elements";

/** React Flow's copy of the flow. It runs ahead of the editor's only while a node is being dragged. */
export function useElements() {
  const editor = useEditor();
  const [nodes, setNodes] = useState(() => toNodes(editor.state()));
  const [edges, setEdges] = useState(() => toEdges(editor.state()));
  useEffect(
    () =>
      editor.store.subscribe((state) => {
        setNodes((previous) => toNodes(state, previous));
        setEdges((previous) => toEdges(state, previous));
      }),
    [editor],
  );

  const onNodesChange = useCallback<OnNodesChange>(
    (changes) => {
      setNodes((previous) => changes.applyTo(previous));
      const toggled = changes.getByType("select");
      if (toggled.length > 0) {
        const kept = editor
          .state()
          .selected.filter((id) => !toggled.some((change) => change.id === id));
        editor.select([...kept, ...toggled.filter(({ selected }) => selected).map(({ id }) => id)]);
      }
      const settled = changes.getByType("position").filter(({ dragging }) => !dragging);
      if (settled.length === 0) return;
      editor.edit(
        ({ layout = {} }) => {
          for (const { id, position } of settled) {
            if (position) layout[id] = [Math.round(position.x), Math.round(position.y)];
          }
        },
        { burst: `move ${settled.map(({ id }) => id).join()}` },
      );
    },
    [editor],
  );

  const onEdgesChange = useCallback<OnEdgesChange>(
    (changes) => setEdges((previous) => changes.applyTo(previous)),
    [],
  );

  const onDelete = useCallback<OnDelete>(
    (removed) =>
      editor.edit((draft) => {
        for (const { source, sourceHandle } of removed.edges) {
          const node = own(draft.nodes, source);
          if (node) link(node, sourceHandle ?? "", undefined);
        }
        removeNodes(
          draft,
          removed.nodes.map(({ id }) => id),
        );
      }),
    [editor],
  );

  return { nodes, edges, onNodesChange, onEdgesChange, onDelete };
}
