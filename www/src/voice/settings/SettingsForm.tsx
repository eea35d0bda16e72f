import { Switch, TagsInput } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import { SecretField } from "../../settings/SecretField";
import { Choice, Count, type Field, fieldsOf, Pair, Section, Text } from "../../ui/form";
import { FormPanel } from "../../ui/Panel";
import type { Settings, VoiceAgent } from "../data";
import { Account, Destinations, TurnFields, VoiceFields } from "../fields";
import { useSettingWords, useWords as useVoiceWords } from "../words";
import { AnalysisFields, CallVariables } from "./Declarations";
import { useWords } from "./words";

const TRANSCRIBERS = { deepgram: "Deepgram", openai: "OpenAI", local: "Whisper" };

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
  const { names, modes, speeds, machine, byDefault, turns } = useSettingWords();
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
      <Section title={turns}>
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
          <Count min={1} label={words.callSeconds} placeholder="1800" {...limits("callSeconds")} />
          <Count
            min={1}
            label={words.silenceSeconds}
            placeholder="10"
            {...limits("silenceSeconds")}
          />
        </Pair>
        {settings.answeringMachine?.action === "leaveMessage" && (
          <Text required label={words.message} {...answering("message")} />
        )}
      </Section>
      <Section title={names.transfer}>
        <Destinations {...field("transfer")} />
      </Section>
      <Section title={names.variables}>
        <CallVariables tools={agent.file.tools ?? []} {...field("variables")} />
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
        {settings.analysis && <AnalysisFields {...fieldsOf(field("analysis"))("fields")} />}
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
