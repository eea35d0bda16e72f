/** The forms of the nodes that work with data. */
import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { isList } from "../../json";
import { filled, own } from "../../records";
import { useField } from "../fields/field";
import { ListField } from "../fields/inputs";
import { type Choice, Picker } from "../fields/Picker";
import { pathsOf, useSamples } from "../fields/samples";
import { PairsField } from "../fields/ValueField";
import {
  declare,
  useVariableChoices,
  VariablePicker,
  VariablesPicker,
} from "../fields/VariablePicker";
import { useWords as useFieldWords } from "../fields/words";
import { asVariableName, outputPaths } from "../model/variables";
import { useEditor, useEditorState } from "../store";
import type { FormProps } from "./form";
import { More } from "./More";
import { Section } from "./Section";
import { useWords } from "./words";

interface DefinitionProps {
  field: string;
  value: string | null | undefined;
  onChange: (name: string | undefined) => void;
  /** Absent when there is no workspace to ask: then any name will do. */
  choices: Choice[] | undefined;
  description?: ReactNode;
}

/** Chooses a tool, skill or flow of the workspace. */
export function DefinitionPicker({ field, choices, ...props }: DefinitionProps) {
  const { use } = useFieldWords();
  return (
    <Picker
      {...useField(field)}
      {...props}
      choices={choices ?? []}
      other={choices ? undefined : use}
    />
  );
}

interface PairsProps {
  field: string;
  value: Record<string, unknown> | null | undefined;
  onChange: (value: Record<string, unknown> | undefined) => void;
  description?: string;
  paths?: string[];
}

/** Values for this flow's variables. Naming a new one declares it. */
function Assignments({ description, onChange, ...props }: PairsProps) {
  const editor = useEditor();
  return (
    <Section field={props.field} description={description}>
      <PairsField
        {...props}
        add={useWords().addVariable}
        choices={useVariableChoices()}
        other={useFieldWords().create}
        toName={asVariableName}
        onChange={(values) => {
          const added = Object.keys(values).find((name) => own(props.value, name) === undefined);
          if (added) declare(editor, added, "text");
          onChange(filled(values));
        }}
      />
    </Section>
  );
}

export function ActionForm({ node, bind }: FormProps<"action">) {
  const words = useWords();
  const tools = useEditorState(({ workspace }) => workspace?.tools);
  const tool = own(tools, node.tool);
  const known = useEditorState(({ workspace }) => own(workspace?.catalog.tools, node.tool));
  const table = useEditorState(({ workspace }) =>
    workspace?.datasets.find(({ id }) => id === tool?.dataset),
  );
  const params = bind("params");
  const response = own(useSamples(), node.saveAs);
  return (
    <>
      <DefinitionPicker
        {...bind("tool")}
        choices={
          tools &&
          Object.entries(tools).map(([id, { description }]) => ({ value: id, detail: description }))
        }
        description={
          tools && !filled(tools) ? (
            <>
              {words.noTools}{" "}
              <Anchor component={Link} href="/resources/tools" inherit underline="always">
                {words.createTool}
              </Anchor>
            </>
          ) : (
            tool?.description
          )
        }
      />
      <Section field="params">
        <PairsField
          {...params}
          add={words.addParam}
          choices={[
            ...Object.entries(tool?.params ?? {}).map(([value, { description }]) => ({
              value,
              detail: description,
            })),
            ...(table?.columns ?? []).map((value) => ({ value })),
          ]}
          expected={known?.params}
          other={useFieldWords().use}
          onChange={(values) => params.onChange(filled(values))}
        />
      </Section>
      <VariablePicker
        {...bind("saveAs")}
        creates={tool?.dataset || isList(known?.sample) ? "list" : "object"}
        clearable
      />
      <VariablePicker
        {...bind("saveStatusAs")}
        creates="number"
        clearable
        description={words.help.saveStatusAs}
      />
      <More values={[node.require]}>
        <ListField
          {...bind("require")}
          description={words.help.require}
          suggestions={pathsOf(response).map(([path]) => `${node.saveAs}.${path}`)}
        />
      </More>
    </>
  );
}

export function SetForm({ bind }: FormProps<"set">) {
  return (
    <>
      <Assignments {...bind("values")} />
      <VariablesPicker {...bind("clear")} description={useWords().help.clear} />
    </>
  );
}

export function SubflowForm({ node, bind }: FormProps<"subflow">) {
  const words = useWords();
  const flows = useEditorState(({ workspace }) => workspace?.flows);
  const self = useEditorState(({ flow }) => flow.id);
  const theirs = Object.entries(own(flows, node.flow)?.variables ?? {});
  const inputs = bind("inputs");
  return (
    <>
      <DefinitionPicker
        {...bind("flow")}
        description={own(flows, node.flow)?.name}
        choices={
          flows &&
          Object.values(flows)
            .filter(({ id }) => id !== self)
            .map(({ id, name }) => ({ value: id, detail: name }))
        }
      />
      <Section field="inputs" description={words.help.inputs}>
        <PairsField
          {...inputs}
          add={words.addVariable}
          choices={theirs.map(([value, { description }]) => ({ value, detail: description }))}
          other={useFieldWords().use}
          onChange={(values) => inputs.onChange(filled(values))}
        />
      </Section>
      <Assignments
        field="outputs"
        description={words.help.outputs}
        paths={theirs.map(([name]) => name)}
        value={outputPaths(node.outputs)}
        onChange={(paths) => bind("outputs").onChange(paths as Record<string, string> | undefined)}
      />
    </>
  );
}
