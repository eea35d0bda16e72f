import { Accordion, Anchor, Badge, Button, Group, Select, Stack, Text } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { own, without } from "../../records";
import { AddRow } from "../../ui/AddRow";
import { choices } from "../../ui/form";
import { freeId } from "../../ui/ids";
import classes from "../fields/fields.module.css";
import { NodeContext, useField } from "../fields/field";
import { NameInput, SwitchField, TextField } from "../fields/inputs";
import { Picker } from "../fields/Picker";
import { declare, useIdentityChoices } from "../fields/VariablePicker";
import { useWords as useFieldWords } from "../fields/words";
import type { Variable, VariableType } from "../model/types";
import { asVariableName, renameVariable, variablesUsedBy } from "../model/variables";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { binder } from "./form";
import { Editable } from "./Editable";
import { useWords } from "./words";

interface Props {
  name: string;
  variable: Variable;
}

function useVariableFields({ name, variable }: Props) {
  const editor = useEditor();
  const save = (changes: object, burst: string) =>
    editor.edit((draft) => Object.assign(own(draft.variables, name) ?? {}, changes), { burst });
  return binder(variable, save, `variables.${name}.`);
}

function TypeAndDescription(props: Props) {
  const { types, fields } = useVocabulary();
  const bind = useVariableFields(props);
  const { field, value, onChange } = bind("type");
  return (
    <>
      <Select
        label={fields.type}
        wrapperProps={{ "data-field": field }}
        data={choices(types)}
        value={value}
        onChange={(type) => onChange(type as VariableType)}
      />
      <TextField {...bind("description")} rows={1} description={useWords().help.description} />
    </>
  );
}

/** What matters most about a variable, inside the form of the node that asks for it. */
export const VariableBasics = (props: Props) => (
  <NodeContext value={undefined}>
    <Stack gap="xs" className={classes.nested}>
      <TypeAndDescription {...props} />
    </Stack>
  </NodeContext>
);

function Uses({ name }: { name: string }) {
  const words = useWords();
  const editor = useEditor();
  const nodes = useEditorState(({ flow }) => flow.nodes);
  const users = Object.entries(nodes).filter(([, node]) => variablesUsedBy(node).includes(name));
  return (
    <Group gap="2px 8px" className="detail" mb="xs">
      {users.length > 0 ? words.usedIn : words.unused}
      {users.map(([node]) => (
        <Anchor key={node} component="button" inherit onClick={() => editor.goTo({ node })}>
          {node}
        </Anchor>
      ))}
    </Group>
  );
}

function VariableForm({ names, ...props }: Props & { names: string[] }) {
  const words = useWords();
  const editor = useEditor();
  const bind = useVariableFields(props);
  const { name } = props;
  const identity = bind("identity");
  const identityField = useField(identity.field);
  return (
    <Editable gap="xs">
      <NameInput
        label={useVocabulary().fields.name}
        wrapperProps={{ "data-field": `variables.${name}` }}
        value={name}
        taken={names}
        toName={asVariableName}
        onRename={(to) => {
          editor.replace(renameVariable(editor.state().flow, name, to));
          editor.update({ variable: to });
        }}
      />
      <TypeAndDescription {...props} />
      <TextField {...bind("pattern")} description={words.help.pattern} />
      <Picker
        {...identityField}
        clearable
        description={words.help.identity}
        choices={useIdentityChoices()}
        other={useFieldWords().use}
        value={identity.value}
        onChange={identity.onChange}
      />
      <SwitchField {...bind("sensitive")} description={words.help.sensitive} />
      <Button
        variant="subtle"
        color="red"
        size="compact-sm"
        w="fit-content"
        leftSection={<Trash2 />}
        onClick={() => editor.edit((draft) => (draft.variables = without(draft.variables, [name])))}
      >
        {words.removeVariable}
      </Button>
    </Editable>
  );
}

export function Variables() {
  const words = useWords();
  const { types } = useVocabulary();
  const editor = useEditor();
  const variables = useEditorState(({ flow }) => flow.variables) ?? {};
  const open = useEditorState((state) => state.variable);
  const names = Object.keys(variables);

  function add() {
    const name = freeId(words.newVariable, names);
    declare(editor, name, "text");
    editor.goTo({ field: `variables.${name}` });
  }

  return (
    <>
      {names.length === 0 && (
        <Text size="sm" c="dimmed">
          {words.noVariables}
        </Text>
      )}
      <Accordion
        variant="contained"
        transitionDuration={0}
        value={open ?? null}
        onChange={(variable) => editor.update({ variable: variable ?? undefined })}
      >
        {Object.entries(variables).map(([name, variable]) => (
          <Accordion.Item key={name} value={name}>
            <Accordion.Control>
              <Group component="span" justify="space-between" wrap="nowrap" pr="xs">
                <Text span size="sm" fw={600} truncate>
                  {name}
                </Text>
                <Badge component="span" color="gray" flex="none">
                  {types[variable.type]}
                </Badge>
              </Group>
            </Accordion.Control>
            <Accordion.Panel>
              {name === open && <Uses name={name} />}
              {name === open && <VariableForm {...{ name, variable, names }} />}
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
      <Editable>
        <AddRow onClick={add}>{words.addVariable}</AddRow>
      </Editable>
    </>
  );
}
