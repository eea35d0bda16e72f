import { Group } from "@mantine/core";
import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  EdgeToolbar,
  getBezierPath,
  getSmoothStepPath,
  type Rect,
  useReactFlow,
} from "@xyflow/react";
import { Play, Unlink } from "lucide-react";
import { IconButton } from "../../ui/IconButton";
import { playOutput } from "../insight/exploration";
import { useWords as useInsightWords } from "../insight/words";
import { GAP } from "../model/geometry";
import { useEditor, useEditorState } from "../store";
import classes from "./Canvas.module.css";
import { useWords } from "./words";

function EdgeActions({ edge, x, y }: { edge: EdgeProps; x: number; y: number }) {
  const { id, source, data } = edge;
  const words = useWords();
  const editor = useEditor();
  const { deleteElements } = useReactFlow();
  const readOnly = useEditorState((state) => state.readOnly);
  return (
    <EdgeToolbar edgeId={id} x={x} y={y} isVisible>
      <Group gap={4}>
        <IconButton
          icon={Play}
          label={useInsightWords().play}
          variant="default"
          onClick={() => playOutput(editor, source, String(data?.output))}
        />
        {!readOnly && (
          <IconButton
            icon={Unlink}
            label={words.disconnect}
            variant="default"
            onClick={() => void deleteElements({ edges: [{ id }] })}
          />
        )}
      </Group>
    </EdgeToolbar>
  );
}

/** Where an edge that goes back up runs: between its nodes if there is room, else to their right. */
function lane(from: Rect, to: Rect) {
  const rights = [from.x + from.width, to.x + to.width];
  const gap = Math.max(from.x, to.x) - Math.min(...rights);
  return gap >= GAP.x ? Math.min(...rights) + gap / 2 : Math.max(...rights) + GAP.x / 2;
}

export function OutputEdge(edge: EdgeProps) {
  const { targetX, targetY, sourceY, selected, label, style } = edge;
  const { getNodesBounds } = useReactFlow();
  const [path, x, y] =
    targetY > sourceY
      ? getBezierPath(edge)
      : getSmoothStepPath({
          ...edge,
          borderRadius: 14,
          centerX: lane(getNodesBounds([edge.source]), getNodesBounds([edge.target])),
        });
  return (
    <>
      <BaseEdge path={path} style={style} />
      <path className="arrowhead" d={`M${targetX - 5} ${targetY - 5}h10l-5 8z`} />
      {label && (
        <EdgeLabelRenderer>
          <span
            className={classes.edgeLabel}
            style={{ transform: `translate(-50%, -50%) translate(${x}px, ${y}px)` }}
          >
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
      {selected && <EdgeActions edge={edge} x={x} y={y} />}
    </>
  );
}
