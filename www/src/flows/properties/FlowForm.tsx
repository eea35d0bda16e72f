import { MultiSelect } from "@mantine/core";
import { own } from "../../records";
import { NodeContext } from "../fields/field";
import { CountField, ListField, TextField } from "../fields/inputs";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { binder } from "./form";
import { More } from "./More";
import { useWords } from "./words";

function useFlowFields() {
  const editor = useEditor();
  const flow = useEditorState((state) => state.flow);
  return binder(flow, (changes, burst) =>
    editor.edit((draft) => Object.assign(draft, changes), { burst }),
  );
}

function Trigger() {
  const { help, hints } = useWords();
  const bind = useFlowFields();
  return (
    <>
      <TextField {...bind("when")} rows={2} placeholder={hints.when} description={help.when} />
      <ListField {...bind("examples")} description={help.examples} />
    </>
  );
}

/** The start node has no fields of its own, but it is where people look for what starts the flow. */
export const StartForm = () => (
  <NodeContext value={undefined}>
    <Trigger />
  </NodeContext>
);

export function FlowForm() {
  const { help, warnings } = useWords();
  const bind = useFlowFields();
  const { fields } = useVocabulary();
  const [turns, expiry, allow] = [bind("maxTurns"), bind("expiresAfterHours"), bind("allow")];
  return (
    <>
      <TextField {...bind("name")} />
      <Trigger />
      <More values={[turns.value, expiry.value, allow.value]}>
        <CountField {...turns} fallback={12} description={help.maxTurns} />
        <CountField {...expiry} fallback={24} description={help.expiresAfterHours} />
        {allow.value && (
          <MultiSelect
            label={fields.allow}
            data={allow.value.map((value) => ({ value, label: own(warnings, value) ?? value }))}
            value={allow.value}
            onChange={(codes) => allow.onChange(codes.length > 0 ? codes : undefined)}
          />
        )}
      </More>
    </>
  );
}
