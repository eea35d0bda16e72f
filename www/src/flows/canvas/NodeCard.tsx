import { Handle, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { own } from "../../records";
import { outputLabel, summaryOf } from "../describe";
import { outputsOf } from "../model/outputs";
import { NodeIcon } from "../NodeIcon";
import { useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import classes from "./NodeCard.module.css";
import { useWords } from "./words";

const LINES = 2;

/** React Flow must be told when a node's handles come or go. */
function useHandles(id: string, handles: string) {
  const remeasure = useUpdateNodeInternals();
  const measured = useRef(handles);
  useEffect(() => {
    if (measured.current !== handles) remeasure(id);
    measured.current = handles;
  }, [id, handles, remeasure]);
}

const Card = memo(function Card({ id }: { id: string }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const node = useEditorState(({ flow }) => own(flow.nodes, id));
  const borrowed = useEditorState(({ flow, workspace }) =>
    node?.type === "start"
      ? flow.when
      : node?.type === "subflow" && own(workspace?.flows, node.flow)?.name,
  );
  const severity = useEditorState(({ severities }) => severities.get(id));
  const visit = useEditorState(({ trail }) => trail?.get(id));
  const bypassed = useEditorState(({ trail }) => trail !== undefined && !trail.has(id));
  const mark = useEditorState(({ overlay }) => overlay?.nodes?.get(id));
  const connectable = useEditorState(({ readOnly }) => !readOnly);
  const outputs = node ? outputsOf(node) : [];
  useHandles(id, outputs.map(({ field }) => field).join());
  if (!node) return null;

  const { name: title, help } = vocabulary.nodes[node.type];
  const summary = borrowed || summaryOf(node, vocabulary);
  // The values take the lines of the summary.
  const values = visit?.values.slice(0, LINES) ?? [];
  const Alert = severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <div
      className={classes.card}
      data-visit={visit?.when ?? (bypassed ? "never" : undefined)}
      data-alert={mark?.alert || undefined}
    >
      <Handle
        type="target"
        position={Position.Top}
        isConnectableStart={false}
        className={classes.entry}
      />
      <div className={classes.heading}>
        <NodeIcon type={node.type} />
        <strong>{title}</strong>
        <span className={classes.id}>{id}</span>
        {severity && (
          <Alert className={classes[severity]} role="img" aria-label={words[severity]} />
        )}
      </div>
      <p
        className={classes.summary}
        style={{ WebkitLineClamp: LINES - values.length }}
        hidden={values.length === LINES}
        data-blank={!summary || undefined}
      >
        {(summary || help)
          ?.split(/(\{\{.*?\}\})/s)
          .map((part, index) =>
            index % 2 ? <mark key={index}>{part.slice(2, -2).split("|")[0]?.trim()}</mark> : part,
          )}
      </p>
      {values.length > 0 && (
        <dl className={classes.values}>
          {values.map(([name, value]) => (
            <div key={name} title={value.slice(0, 500)}>
              <dt>{name}</dt>
              <dd>{value.slice(0, 60)}</dd>
            </div>
          ))}
        </dl>
      )}
      {outputs.length > 0 && (
        <div className={classes.outputs}>
          {outputs.map((output) => (
            <div
              key={output.field}
              className={classes.output}
              data-taken={visit?.outputs.get(output.name)}
            >
              <span>{outputLabel(output, vocabulary)}</span>
              <Handle
                id={output.field}
                type="source"
                position={Position.Bottom}
                isConnectable={connectable}
                className={classes.exit}
                data-free={!output.target || undefined}
              />
            </div>
          ))}
        </div>
      )}
      {mark?.label && <span className={classes.mark}>{mark.label}</span>}
    </div>
  );
});

/** Passes on the id alone, so that dragging a node does not draw its card again. */
export const NodeCard = ({ id }: NodeProps) => <Card id={id} />;
