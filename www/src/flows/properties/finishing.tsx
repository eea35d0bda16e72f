/** The forms of the nodes that end a run. */
import { TextField } from "../fields/inputs";
import { TemplateField } from "../fields/TemplateField";
import { VariablesPicker } from "../fields/VariablePicker";
import { useEditorState } from "../store";
import { DefinitionPicker } from "./deciding";
import type { FormProps } from "./form";
import { useWords } from "./words";

export function EscalateForm({ bind }: FormProps<"escalate">) {
  const { help } = useWords();
  return (
    <>
      <TextField {...bind("reason")} placeholder="customer_not_found" description={help.reason} />
      <TemplateField {...bind("message")} rows={3} description={help.message} />
      <VariablesPicker {...bind("attach")} />
    </>
  );
}

export function DelegateForm({ bind }: FormProps<"delegate">) {
  const skills = useEditorState(({ workspace }) => workspace?.catalog.skills);
  return <DefinitionPicker {...bind("skill")} choices={skills?.map((value) => ({ value }))} />;
}

export function EndForm({ bind }: FormProps<"end">) {
  return <VariablesPicker {...bind("remember")} description={useWords().help.remember} />;
}
