import { NumberInput, Switch, TagsInput } from "@mantine/core";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { SecretField } from "../../settings/SecretField";
import { useCommonWords } from "../../ui/words";
import { Choice, type Field, fieldsOf, FormPanel, Pair, Rows, Section, Text } from "../../ui/form";
import type { Settings, VoiceAgent } from "../data";
import { Account, Destinations, TurnFields, VoiceFields } from "../fields";
import { useSettingWords, useWords as useVoiceWords } from "../words";
import { useWords } from "./words";

const TRANSCRIBERS = { deepgram: "Deepgram", openai: "OpenAI", local: "Whisper" };

const Seconds = ({
  value,
  onChange,
  ...props
}: Field<number> & { label: string; placeholder: string }) => (
  <NumberInput
    {...props}
    hideControls
    allowDecimal={false}
    min={1}
    value={value ?? ""}
    onChange={(typed) => onChange(Number(typed) || undefined)}
  />
);

type Declaration = Schemas["AnalysisField"];

/** Rows are kept apart from the object that is saved, since two may share a name while it is typed. */
function Declarations({
  value,
  onChange,
  add,
}: Field<Record<string, Declaration>> & { add: string }) {
  const words = useSettingWords();
  const { name: label } = useCommonWords();
  const [rows, setRows] = useState(
    Object.entries(value ?? {}).map(([name, declared]) => ({ name, ...declared })),
  );
  function change(changed: typeof rows) {
    setRows(changed);
    onChange(Object.fromEntries(changed.map(({ name, ...declared }) => [name, declared])));
  }
  return (
    <Rows rows={rows} onChange={change} blank={{ name: "", type: "text" }} add={add}>
      {(row, change) => (
        <>
          <Text
            required
            label={label}
            flex={2}
            value={row.name}
            onChange={(name = "") => change({ name })}
          />
          <Choice
            label={words.type}
            labels={words.types}
            value={row.type}
            onChange={(type) => change({ type })}
          />
          <Text
            label={words.description}
            flex={3}
            value={row.description}
            onChange={(description) => change({ description })}
          />
        </>
      )}
    </Rows>
  );
}

function Providers(settings: Field<Settings>) {
  const words = useWords();
  const { names, modes, hostDefault, modelName, voiceId } = useSettingWords();
  const field = fieldsOf(settings);
  const [stt, realtime] = [fieldsOf(field("stt")), fieldsOf(field("realtime"))];
  if (settings.value?.mode === "speechToSpeech") {
    return (
      <Section title={modes.speechToSpeech}>
        <div className="detail">{words.keptHelp}</div>
        <Pair>
          <Text label={modelName} {...realtime("model")} />
          <Text label={voiceId} {...realtime("voice")} />
          <Account apiKey={realtime("apiKey")} baseUrl={realtime("baseUrl")} />
        </Pair>
      </Section>
    );
  }
  return (
    <>
      <Section title={names.stt}>
        <Pair>
          <Choice
            label={words.provider}
            labels={TRANSCRIBERS}
            unset={hostDefault}
            value={settings.value?.stt?.provider}
            onChange={(provider) => field("stt").onChange(provider && { provider })}
          />
          {settings.value?.stt && (
            <>
              <Text label={modelName} {...stt("model")} />
              <Account apiKey={stt("apiKey")} baseUrl={stt("baseUrl")} />
            </>
          )}
        </Pair>
      </Section>
      <VoiceFields unset={hostDefault} {...field("tts")} />
    </>
  );
}

export function SettingsForm({ agent, close }: { agent: VoiceAgent; close: () => void }) {
  const words = useWords();
  const { names, modes, speeds, machine, byDefault } = useSettingWords();
  const [settings, setSettings] = useState(agent.settings);
  const whole: Field<Settings> = { value: settings, onChange: (value) => setSettings(value ?? {}) };
  const field = fieldsOf(whole);
  const [limits, webhook] = [fieldsOf(field("limits")), fieldsOf(field("webhook"))];
  const answering = fieldsOf(field("answeringMachine"));
  const save = () => api.put("/v1/agents/{agent}/voice", { agent: agent.id, body: settings });
  return (
    <FormPanel title={useVoiceWords().settings} writes={agent.writes} save={save} close={close}>
      <Pair>
        <Choice
          label={names.mode}
          labels={modes}
          {...field("mode")}
          value={settings.mode ?? "pipeline"}
        />
        <Text label={names.language} placeholder={words.languageHint} {...field("language")} />
      </Pair>
      <TagsInput
        label={names.numbers}
        description={words.numbersHelp}
        value={settings.numbers ?? []}
        onChange={field("numbers").onChange}
      />
      <Text label={names.greeting} placeholder={byDefault} {...field("greeting")} />
      <Providers {...whole} />
      <Section title={words.turns}>
        <TurnFields
          unset={byDefault}
          value={settings}
          onChange={(value) => setSettings((value as Settings | undefined) ?? {})}
        />
        <Pair>
          <Choice
            label={names.responseSpeed}
            labels={speeds}
            unset={byDefault}
            {...field("responseSpeed")}
          />
          <Choice
            label={names.answeringMachine}
            labels={machine}
            unset={byDefault}
            {...answering("action")}
          />
          <Seconds label={words.callSeconds} placeholder="1800" {...limits("callSeconds")} />
          <Seconds label={words.silenceSeconds} placeholder="10" {...limits("silenceSeconds")} />
        </Pair>
        {settings.answeringMachine?.action === "leaveMessage" && (
          <Text required label={words.message} {...answering("message")} />
        )}
      </Section>
      <Section title={names.transfer}>
        <Destinations {...field("transfer")} />
      </Section>
      <Section title={names.variables}>
        <Declarations add={words.addVariable} {...field("variables")} />
      </Section>
      <Section title={words.afterwards}>
        <Switch
          label={names.recording}
          checked={settings.recording ?? false}
          onChange={(event) => field("recording").onChange(event.currentTarget.checked)}
        />
        <Switch
          label={names.analysis}
          checked={Boolean(settings.analysis)}
          onChange={(event) =>
            field("analysis").onChange(event.currentTarget.checked ? {} : undefined)
          }
        />
        {settings.analysis && (
          <Declarations add={words.addField} {...fieldsOf(field("analysis"))("fields")} />
        )}
        <Pair>
          <Text label={words.webhookUrl} placeholder="https://…" {...webhook("url")} />
          <SecretField
            label={words.webhookSecret}
            name="webhook"
            generated="webhook"
            required={Boolean(settings.webhook)}
            {...webhook("secret")}
          />
        </Pair>
      </Section>
    </FormPanel>
  );
}
