import "@xyflow/react/base.css";

import { Text } from "@mantine/core";
import { Background, MiniMap, type OnConnectEnd, Panel, ReactFlow } from "@xyflow/react";
import { type DragEvent, useCallback, useMemo, useState } from "react";
import { own } from "../../records";
import { playOutput, playsOnClick } from "../insight/exploration";
import { link } from "../model/outputs";
import type { NodeType } from "../model/types";
import { useEditor, useEditorState } from "../store";
import classes from "./Canvas.module.css";
import { NodeCard } from "./NodeCard";
import { OutputEdge } from "./OutputEdge";
import { DRAGGED_NODE, PaletteMenu } from "./Palette";
import { Tools } from "./Tools";
import { type Spot, useAddNode } from "./useAddNode";
import { useElements } from "./useElements";
import { useFollow } from "./useFollow";
import { canvasHasKeys, useShortcuts } from "./useShortcuts";
import { MINIMAP, useFirstView } from "./view";
import { useWords } from "./words";

const NODE_TYPES = { card: NodeCard };
const EDGE_TYPES = { output: OutputEdge };
/** Up to this many nodes are all in the page, where Tab and the browser's search reach them. */
const ALWAYS_DRAWN = 60;
const DELETE_KEYS = ["Backspace", "Delete"];

const mayDelete = () => Promise.resolve(canvasHasKeys());

export function Canvas() {
  const words = useWords();
  const editor = useEditor();
  const elements = useElements();
  const addNode = useAddNode();
  const readOnly = useEditorState((state) => state.readOnly);
  const [spot, setSpot] = useState<Spot>();
  const firstView = useFirstView();
  useShortcuts();
  useFollow();

  /** A connection may be dropped anywhere on a node. On the bare canvas it offers a new one. */
  const onConnectEnd = useCallback<OnConnectEnd>(
    (event, { fromHandle, toNode }) => {
      const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
      if (!fromHandle?.id || !pointer) return;
      const from = { node: fromHandle.nodeId, field: fromHandle.id };
      const under = document.elementFromPoint(pointer.clientX, pointer.clientY);
      const target = under?.closest<HTMLElement>(".react-flow__node")?.dataset.id ?? toNode?.id;
      if (!target) {
        if (under?.closest(".react-flow"))
          setSpot({ at: { x: pointer.clientX, y: pointer.clientY }, from });
      } else if (target !== from.node) {
        editor.edit(({ nodes }) => {
          const node = own(nodes, from.node);
          if (node) link(node, from.field, target);
        });
      }
    },
    [editor],
  );

  function drop(event: DragEvent) {
    const type = event.dataTransfer.getData(DRAGGED_NODE) as NodeType | "";
    event.preventDefault();
    if (type) addNode(type, { at: { x: event.clientX, y: event.clientY - 20 } });
  }

  const labels = useMemo(
    () => ({
      "node.a11yDescription.default": words.nodeHelp,
      "node.a11yDescription.keyboardDisabled": words.nodeHelp,
      "node.a11yDescription.ariaLiveMessage": ({ x, y }: { x: number; y: number }) =>
        words.moved(x, y),
      "edge.a11yDescription.default": words.edgeHelp,
      "minimap.ariaLabel": words.minimap,
      "handle.ariaLabel": words.connector,
    }),
    [words],
  );

  return (
    <div className={classes.canvas} onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <ReactFlow
        {...elements}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        ariaLabelConfig={labels}
        nodesDraggable={!readOnly}
        nodesConnectable={!readOnly}
        deleteKeyCode={readOnly ? null : DELETE_KEYS}
        onBeforeDelete={mayDelete}
        onConnectEnd={onConnectEnd}
        onEdgeClick={(_, { source, data }) => {
          if (playsOnClick(editor.state())) playOutput(editor, source, String(data?.output));
        }}
        onPaneContextMenu={(event) => {
          event.preventDefault();
          if (!readOnly) setSpot({ at: { x: event.clientX, y: event.clientY } });
        }}
        onlyRenderVisibleElements={elements.nodes.length > ALWAYS_DRAWN}
        connectOnClick={false}
        selectNodesOnDrag={false}
        panOnScroll
        minZoom={0.1}
        maxZoom={1.5}
        {...firstView}
        attributionPosition="bottom-left"
      >
        <Background gap={20} size={1.2} />
        <Tools />
        <MiniMap pannable zoomable nodeBorderRadius={16} style={MINIMAP} />
        {elements.nodes.length <= 1 && !readOnly && (
          <Panel position="bottom-center" className={classes.hint}>
            <Text size="sm" c="dimmed">
              {words.firstStep}
            </Text>
          </Panel>
        )}
      </ReactFlow>
      {spot && <PaletteMenu spot={spot} close={() => setSpot(undefined)} />}
    </div>
  );
}
