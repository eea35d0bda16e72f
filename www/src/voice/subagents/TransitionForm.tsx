import { Alert, NumberInput, Textarea } from "@mantine/core";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { exactNumber, isRecord, showJson } from "../../json";
import { JsonField } from "../../ui/JsonField";
import { FormPanel } from "../../ui/Panel";
import { useCommonWords } from "../../ui/words";
import { Choice, type Field, fieldsOf, Pair, Text } from "../../ui/form";
import { MAIN, type Transition, type VoiceAgent } from "../data";
import { useWords as useVoiceWords } from "../words";
import { useWords } from "./words";

type Trigger = Schemas["Trigger"];
type Operator = keyof ReturnType<typeof useWords>["operators"];

interface Comparison {
  var?: string;
  op?: Operator;
  value?: unknown;
}

/** A condition that the three fields can show; any other is edited as JSON. */
export function asComparison(test: unknown): Comparison | undefined {
  const isSimple = isRecord(test) && String(test.op) in useWords.current().operators;
  return isSimple || !test ? (test ?? {}) : undefined;
}

function VariableTrigger({ agent, ...trigger }: Field<Trigger> & { agent: VoiceAgent }) {
  const words = useWords();
  const { yes, no } = useCommonWords();
  const variables = agent.settings.variables ?? {};
  const names = Object.keys(variables);
  const { name, equals } = trigger.value ?? {};
  const type = variables[name ?? ""]?.type;
  const { onChange } = fieldsOf(trigger)("equals");
  if (names.length === 0) return <Alert color="yellow">{words.noVariables}</Alert>;
  return (
    <Pair>
      <Choice
        label={words.variable}
        labels={Object.fromEntries(names.map((each) => [each, each]))}
        value={name}
        onChange={(name) =>
          trigger.onChange({ type: "variable", name: name === undefined ? name : String(name) })
        }
      />
      {type === "boolean" ? (
        <Choice
          label={words.equals}
          labels={{ true: yes, false: no }}
          value={equals as boolean}
          onChange={onChange}
        />
      ) : (
        <Text
          required
          label={words.equals}
          value={showJson(equals)}
          onChange={(text = "") => onChange((type === "number" && exactNumber(text)) || text)}
        />
      )}
    </Pair>
  );
}

function CheckTrigger(trigger: Field<Trigger>) {
  const words = useWords();
  const field = fieldsOf(trigger);
  const test = field("if") as Field<unknown>;
  const comparison = asComparison(test.value);
  function compare(part: Comparison) {
    const { var: path, op = "eq", value = "" } = { ...comparison, ...part };
    const needsValue = op !== "empty" && op !== "notEmpty";
    test.onChange(path ? { var: path, op, ...(needsValue && { value }) } : undefined);
  }
  const read = (text = "") => ({ true: true, false: false })[text] ?? exactNumber(text) ?? text;
  return (
    <>
      <NumberInput
        hideControls
        label={words.status}
        description={words.statusHelp}
        placeholder={words.anySuccess}
        value={trigger.value?.status ?? ""}
        onChange={(typed) => field("status").onChange(typed === "" ? undefined : Number(typed))}
      />
      {comparison ? (
        <>
          <Text
            label={words.path}
            placeholder="body.overdue"
            value={comparison.var}
            onChange={(path) => compare({ var: path })}
          />
          {comparison.var && (
            <Pair>
              <Choice
                label={words.comparison}
                labels={words.operators}
                value={comparison.op}
                onChange={(op) => compare({ op })}
              />
              {"value" in comparison && (
                <Text
                  label={words.value}
                  value={showJson(comparison.value)}
                  onChange={(text) => compare({ value: read(text) })}
                />
              )}
            </Pair>
          )}
        </>
      ) : (
        <JsonField label={words.complexTest} {...test} />
      )}
    </>
  );
}

interface Props {
  agent: VoiceAgent;
  /** Absent for a new one. */
  saved?: Transition;
  close: () => void;
}

export function TransitionForm({ agent, saved, close }: Props) {
  const words = useWords();
  const blank: Transition = {
    from: MAIN,
    to: agent.nodes.at(-1)?.id ?? MAIN,
    trigger: { type: "model" },
  };
  const [draft, setDraft] = useState(saved ?? blank);
  const field = fieldsOf<Transition>({
    value: draft,
    onChange: (value) => setDraft(value ?? blank),
  });
  const nodes = Object.fromEntries(agent.nodes.map(({ id, name }) => [id, name]));
  const { type, condition } = draft.trigger;
  const hasCheck = agent.subagents.some(({ id, entryCheck }) => id === draft.from && entryCheck);

  const save = () =>
    saved?.id
      ? api.put("/v1/agents/{agent}/transitions/{transition}", {
          agent: agent.id,
          transition: saved.id,
          body: draft,
        })
      : api.post("/v1/agents/{agent}/transitions", { agent: agent.id, body: draft });

  return (
    <FormPanel
      title={saved ? words.transition : words.addTransition}
      writes={agent.writes}
      save={save}
      invalid={draft.from === draft.to || (type === "entryCheck" && !hasCheck)}
      close={close}
    >
      <Pair>
        <Choice label={words.from} labels={nodes} {...field("from")} />
        <Choice label={words.to} labels={nodes} {...field("to")} />
      </Pair>
      {draft.from === draft.to && <div className="fault">{words.sameNode}</div>}
      <Choice
        label={words.trigger}
        labels={useVoiceWords().triggers}
        value={type}
        onChange={(type = "model") => field("trigger").onChange({ type })}
      />
      {type === "variable" && <VariableTrigger agent={agent} {...field("trigger")} />}
      {type === "entryCheck" &&
        (hasCheck ? (
          <CheckTrigger {...field("trigger")} />
        ) : (
          <Alert color="yellow">{words.noCheck}</Alert>
        ))}
      {type === "model" && (
        <Textarea
          required
          autosize
          minRows={2}
          label={words.condition}
          description={words.conditionHelp}
          placeholder={words.conditionHint}
          value={condition ?? ""}
          onChange={(event) =>
            field("trigger").onChange({ type, condition: event.currentTarget.value })
          }
        />
      )}
    </FormPanel>
  );
}
