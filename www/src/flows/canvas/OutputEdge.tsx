import { Group } from "@mantine/core";
import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  EdgeToolbar,
  getBezierPath,
  getSmoothStepPath,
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

/** How far a handle stands out from its node. */
const HANDLE = 6;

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

/** A curve that leaves and arrives upright. */
const bend = (fromX: number, fromY: number, toX: number, toY: number) =>
  `C${fromX} ${(fromY + toY) / 2} ${toX} ${(fromY + toY) / 2} ${toX} ${toY}`;

/** The path, and the place of its label. */
function route(edge: EdgeProps): [path: string, x: number, y: number, ...number[]] {
  const { sourceX, sourceY, targetX, targetY } = edge;
  const lane = edge.data?.lane as number | undefined;
  if (targetY <= sourceY)
    return getSmoothStepPath({ ...edge, borderRadius: 12, offset: 14, centerX: lane });
  const turn = GAP.y - HANDLE;
  const [top, bottom] = [sourceY + turn, targetY - turn];
  if (lane === undefined || top >= bottom) return getBezierPath(edge);
  const [leaves, arrives] = [
    bend(sourceX, sourceY, lane, top),
    bend(lane, bottom, targetX, targetY),
  ];
  return [`M${sourceX} ${sourceY}${leaves}V${bottom}${arrives}`, lane, (top + bottom) / 2];
}

export function OutputEdge(edge: EdgeProps) {
  const { targetX, targetY, selected, label, style } = edge;
  const [path, x, y] = route(edge);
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
