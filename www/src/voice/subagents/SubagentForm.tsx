import { Alert, Badge, Group, MultiSelect, Switch } from "@mantine/core";
import { Lock } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { showJson } from "../../json";
import { fold } from "../../ui/ids";
import { FormPanel } from "../../ui/Panel";
import { useCommonWords } from "../../ui/words";
import { Choice, type Field, fieldsOf, LongText, Pair, Rows, Section, Text } from "../../ui/form";
import type { Subagent, VoiceAgent } from "../data";
import { Account, Destinations, TurnFields, VoiceFields } from "../fields";
import { useSettingWords } from "../words";
import { useWords } from "./words";

const LOCKED = [
  "numbers",
  "stt",
  "language",
  "responseSpeed",
  "limits",
  "answeringMachine",
  "recording",
  "analysis",
  "webhook",
  "variables",
] as const;

const MODEL_PROVIDERS = { openai: "OpenAI", anthropic: "Anthropic", "workers-ai": "Workers AI" };

function Model({
  main,
  ...model
}: Field<Schemas["ModelSettings"]> & { main?: Schemas["ModelSettings"] }) {
  const words = useWords();
  const { names, inherited, modelName } = useSettingWords();
  const field = fieldsOf(model);
  return (
    <Section title={names.model}>
      <Pair>
        <Choice
          label={words.modelProvider}
          labels={MODEL_PROVIDERS}
          unset={inherited}
          value={model.value?.provider}
          onChange={(provider) =>
            model.onChange(
              provider && (provider === main?.provider ? main : { provider, name: "" }),
            )
          }
        />
        {model.value && (
          <>
            <Text required label={modelName} {...field("name")} />
            <Account apiKey={field("apiKey")} baseUrl={field("baseUrl")} />
          </>
        )}
      </Pair>
    </Section>
  );
}

function Check({ tools, value, onChange }: Field<Schemas["EntryCheck"]> & { tools: string[] }) {
  const words = useWords();
  const [rows, setRows] = useState(
    Object.entries(value?.params ?? {}).map(([name, given]) => ({ name, given })),
  );
  function change(tool: string | undefined, changed: typeof rows) {
    setRows(changed);
    const params = Object.fromEntries(changed.map(({ name, given }) => [name, given]));
    onChange(tool ? { tool, params } : undefined);
  }
  return (
    <Section title={useSettingWords().names.entryCheck}>
      <div className="detail">{words.checkHelp}</div>
      <Choice
        label={words.endpoint}
        labels={Object.fromEntries(tools.map((tool) => [tool, tool]))}
        unset={words.none}
        value={value?.tool}
        onChange={(tool) => change(tool, rows)}
      />
      {value && (
        <Rows
          rows={rows}
          onChange={(rows) => change(value.tool, rows)}
          blank={{ name: "", given: "" }}
          add={words.addArgument}
        >
          {(row, change) => (
            <>
              <Text
                required
                label={words.argument}
                flex={1}
                value={row.name}
                onChange={(name = "") => change({ name })}
              />
              <Text
                label={words.value}
                flex={2}
                placeholder="{{caller.phone}}"
                value={showJson(row.given)}
                onChange={(given = "") => change({ given })}
              />
            </>
          )}
        </Rows>
      )}
    </Section>
  );
}

interface Props {
  agent: VoiceAgent;
  /** Absent for a new one. */
  saved?: Subagent;
  close: () => void;
}

export function SubagentForm({ agent, saved, close }: Props) {
  const words = useWords();
  const { names, inherited, turns } = useSettingWords();
  const [draft, setDraft] = useState<Subagent>(saved ?? { name: "" });
  const whole: Field<Subagent> = {
    value: draft,
    onChange: (value) => setDraft({ ...value, name: value?.name ?? "" }),
  };
  const field = fieldsOf(whole);
  const { tools = [], knowledge = [], model, prompt } = agent.file;
  const name = fold(draft.name.trim());
  const isTaken = agent.nodes.some((node) => node.id !== saved?.id && fold(node.name) === name);
  const inheritsAll = !draft.tools && !draft.knowledge;

  const save = () =>
    saved?.id
      ? api.put("/v1/agents/{agent}/subagents/{subagent}", {
          agent: agent.id,
          subagent: saved.id,
          body: draft,
        })
      : api.post("/v1/agents/{agent}/subagents", { agent: agent.id, body: draft });

  return (
    <FormPanel
      title={saved?.name ?? words.addSubagent}
      writes={agent.writes}
      save={save}
      invalid={isTaken}
      close={close}
    >
      <Text
        required
        data-autofocus
        label={useCommonWords().name}
        description={words.nameHelp}
        error={isTaken && words.nameTaken}
        {...field("name")}
      />
      <LongText
        maxRows={10}
        label={names.prompt}
        placeholder={prompt ? `${inherited}: ${prompt}` : inherited}
        {...field("prompt")}
      />
      <Text label={names.entryPhrase} description={words.phraseHelp} {...field("entryPhrase")} />
      <VoiceFields unset={inherited} {...field("tts")} />
      <Model main={model} {...field("model")} />
      <Section title={turns}>
        <TurnFields
          unset={inherited}
          value={draft}
          onChange={(value) => setDraft({ name: "", ...value })}
        />
      </Section>
      <Section title={names.transfer}>
        <Switch
          label={words.inheritTransfer}
          checked={!draft.transfer}
          onChange={() =>
            field("transfer").onChange(draft.transfer ? undefined : (agent.settings.transfer ?? []))
          }
        />
        {draft.transfer && <Destinations {...field("transfer")} />}
      </Section>
      <Section title={words.access}>
        <Switch
          label={words.inheritAll}
          checked={inheritsAll}
          onChange={() =>
            setDraft({
              ...draft,
              ...(inheritsAll
                ? { tools: [], knowledge: [] }
                : { tools: undefined, knowledge: undefined }),
            })
          }
        />
        {!inheritsAll && (
          <Pair>
            <MultiSelect
              searchable
              label={names.tools}
              data={tools}
              value={draft.tools ?? tools}
              onChange={field("tools").onChange}
            />
            <MultiSelect
              searchable
              label={names.knowledge}
              data={knowledge}
              value={draft.knowledge ?? knowledge}
              onChange={field("knowledge").onChange}
            />
          </Pair>
        )}
      </Section>
      <Check tools={tools} {...field("entryCheck")} />
      <Alert role="note" color="gray" icon={<Lock />} title={words.locked}>
        {words.lockedHelp}
        <Group component="ul" gap={6} p={0} mt="xs" mb={0}>
          {LOCKED.map((setting) => (
            <Badge key={setting} component="li" variant="default">
              {names[setting]}
            </Badge>
          ))}
        </Group>
      </Alert>
    </FormPanel>
  );
}
