import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  EdgeToolbar,
  getBezierPath,
  getSmoothStepPath,
  useReactFlow,
} from "@xyflow/react";
import { Unlink } from "lucide-react";
import { IconButton } from "../../ui/IconButton";
import { useEditorState } from "../store";
import classes from "./Canvas.module.css";
import { useWords } from "./words";

function Disconnect({ id, x, y }: { id: string; x: number; y: number }) {
  const words = useWords();
  const { deleteElements } = useReactFlow();
  if (useEditorState(({ readOnly }) => readOnly)) return null;
  return (
    <EdgeToolbar edgeId={id} x={x} y={y} isVisible>
      <IconButton
        icon={Unlink}
        label={words.disconnect}
        variant="default"
        onClick={() => void deleteElements({ edges: [{ id }] })}
      />
    </EdgeToolbar>
  );
}

export function OutputEdge(edge: EdgeProps) {
  const { id, targetX, targetY, sourceY, selected, label, style } = edge;
  // A curve that goes back up would run behind its own nodes.
  const [path, x, y] =
    targetY > sourceY ? getBezierPath(edge) : getSmoothStepPath({ ...edge, borderRadius: 14 });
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
      {selected && <Disconnect id={id} x={x} y={y} />}
    </>
  );
}
