/** The forms of the nodes that speak with the customer. */
import { own } from "../../records";
import { ListField, CountField, SwitchField, TextField } from "../fields/inputs";
import { TemplateField } from "../fields/TemplateField";
import { ValueField } from "../fields/ValueField";
import { useVariableChoices, VariablePicker, VariablesPicker } from "../fields/VariablePicker";
import { useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import type { FormProps } from "./form";
import { More } from "./More";
import { Options } from "./Options";
import { VariableBasics } from "./Variables";
import { useWords } from "./words";

export function CollectForm({ node, bind }: FormProps<"collect">) {
  const { help, hints } = useWords();
  const { fields } = useVocabulary();
  const declared = useEditorState(({ flow }) => own(flow.variables, node.variable));
  const fallback = bind("default");
  return (
    <>
      <VariablePicker {...bind("variable")} />
      {node.variable && declared && <VariableBasics name={node.variable} variable={declared} />}
      <TemplateField {...bind("prompt")} rows={2} hint={hints.prompt} />
      <Options {...bind("options")} />
      <More
        values={[
          node.ask,
          node.retryPrompt,
          node.maxRetries,
          node.default,
          node.timeoutMinutes,
          node.alwaysAsk,
        ]}
      >
        <TemplateField {...bind("retryPrompt")} rows={2} />
        <CountField {...bind("maxRetries")} min={0} fallback={2} description={help.maxRetries} />
        <TextField {...bind("ask")} rows={2} description={help.ask} />
        <ValueField
          {...fallback}
          label={fields.default}
          onChange={(value) => fallback.onChange(value === "" ? undefined : value)}
        />
        <CountField {...bind("timeoutMinutes")} description={help.timeoutMinutes} />
        <SwitchField {...bind("alwaysAsk")} description={help.alwaysAsk} />
      </More>
    </>
  );
}

export function ReplyForm({ node, bind }: FormProps<"reply">) {
  const { help, hints } = useWords();
  const files = useVariableChoices("file").map(({ value }) => value);
  return (
    <>
      <TemplateField {...bind("template")} rows={4} hint={hints.template} />
      <SwitchField {...bind("wait")} fallback />
      <SwitchField {...bind("rewrite")} description={help.rewrite} />
      <More values={[node.files, node.timeoutMinutes]}>
        <ListField {...bind("files")} suggestions={files} description={help.files} />
        <CountField {...bind("timeoutMinutes")} description={help.timeoutMinutes} />
      </More>
    </>
  );
}

export function ExtractForm({ bind }: FormProps<"extract">) {
  return (
    <VariablesPicker {...bind("variables")} creates="text" description={useWords().help.extract} />
  );
}
