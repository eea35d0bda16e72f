import { Divider, Select, Text } from "@mantine/core";
import { type ComponentType, Fragment } from "react";
import { own } from "../../records";
import { outputLabel } from "../describe";
import { NodeContext, useError } from "../fields/field";
import { NameInput } from "../fields/inputs";
import { renameNode } from "../model/edits";
import { link, type Output, outputsOf } from "../model/outputs";
import type { FlowNode, NodeType } from "../model/types";
import { asName } from "../model/variables";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { ConditionForm } from "./Branches";
import { ActionForm, SetForm, SubflowForm } from "./deciding";
import { Editable } from "./Editable";
import { DelegateForm, EndForm, EscalateForm } from "./finishing";
import { StartForm } from "./FlowForm";
import { binder, type FormProps } from "./form";
import classes from "./Properties.module.css";
import { CollectForm, ExtractForm, ReplyForm } from "./talking";
import { useWords } from "./words";

const FORMS: { [Type in NodeType]: ComponentType<FormProps<Type>> } = {
  start: StartForm,
  collect: CollectForm,
  reply: ReplyForm,
  extract: ExtractForm,
  action: ActionForm,
  condition: ConditionForm,
  set: SetForm,
  subflow: SubflowForm,
  escalate: EscalateForm,
  delegate: DelegateForm,
  end: EndForm,
};

/** Where an output leads: the keyboard's way to connect nodes. */
function Destination({ id, output, ids }: { id: string; output: Output; ids: string[] }) {
  const words = useWords();
  const editor = useEditor();
  const { field, target } = output;
  return (
    <Select
      searchable
      clearable
      aria-label={words.output(outputLabel(output, useVocabulary()))}
      placeholder={words.unconnected}
      wrapperProps={{ "data-field": field }}
      error={Boolean(useError(field))}
      limit={50}
      data={[...new Set([...ids.filter((other) => other !== id), ...(target ? [target] : [])])]}
      value={target ?? null}
      onChange={(chosen) =>
        editor.edit(({ nodes }) => {
          const node = own(nodes, id);
          if (node) link(node, field, chosen ?? undefined);
        })
      }
    />
  );
}

export function NodeForm({ id, node }: { id: string; node: FlowNode }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const editor = useEditor();
  const ids = Object.keys(useEditorState(({ flow }) => flow.nodes));
  const outputs = outputsOf(node);
  const Form = FORMS[node.type] as ComponentType<FormProps<NodeType>>;
  const bind = binder(node, (changes, field) =>
    editor.edit(({ nodes }) => Object.assign(own(nodes, id) ?? {}, changes), {
      burst: `${id} ${field}`,
    }),
  );

  return (
    <NodeContext value={id}>
      <Editable>
        <Text size="xs" c="dimmed">
          {vocabulary.nodes[node.type].help}
        </Text>
        <Form node={node} bind={bind} />
        <Divider label={outputs.length > 0 && words.connections} labelPosition="left" />
        {outputs.length > 0 && (
          <div className={classes.outputs}>
            {outputs.map((output) => (
              <Fragment key={output.field}>
                <Text inherit truncate>
                  {outputLabel(output, vocabulary)}
                </Text>
                <Destination {...{ id, output, ids }} />
              </Fragment>
            ))}
          </div>
        )}
        <NameInput
          label={words.id}
          value={id}
          taken={ids}
          toName={asName}
          onRename={(to) => editor.edit((draft) => renameNode(draft, id, to), { selected: [to] })}
        />
      </Editable>
    </NodeContext>
  );
}
