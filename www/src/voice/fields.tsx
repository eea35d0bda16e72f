/** The fields that the main agent and subagents share. */
import type { Schemas } from "../api/client";
import { SecretField } from "../settings/SecretField";
import { Choice, type Field, fieldsOf, Pair, Rows, Seconds, Section, Text } from "../ui/form";
import { type Subagent, VOICE_PROVIDERS } from "./data";
import { useSettingWords } from "./words";

export function Account({ apiKey, baseUrl }: Record<"apiKey" | "baseUrl", Field<string>>) {
  const words = useSettingWords();
  return (
    <>
      <SecretField label={words.apiKey} {...apiKey} />
      <Text label={words.baseUrl} placeholder="https://…" {...baseUrl} />
    </>
  );
}

export function VoiceFields({ unset, ...voice }: Field<Schemas["Voice"]> & { unset: string }) {
  const words = useSettingWords();
  const field = fieldsOf(voice);
  return (
    <Section title={words.names.tts}>
      <Pair>
        <Choice
          label={words.voiceProvider}
          labels={VOICE_PROVIDERS}
          unset={unset}
          {...field("provider")}
        />
        <Text label={words.voiceId} {...field("voice")} />
        <Text label={words.voiceModel} {...field("model")} />
        {voice.value?.provider && <Account apiKey={field("apiKey")} baseUrl={field("baseUrl")} />}
      </Pair>
    </Section>
  );
}

type Manners = Pick<Subagent, "interruptible" | "interruptionSensitivity" | "thinkingCue">;

export function TurnFields({ unset, ...manners }: Field<Manners> & { unset: string }) {
  const words = useSettingWords();
  const field = fieldsOf(manners);
  const cue = fieldsOf(field("thinkingCue"));
  return (
    <Pair>
      <Choice
        label={words.names.interruptible}
        labels={words.interruptible}
        unset={unset}
        {...field("interruptible")}
      />
      <Choice
        label={words.names.interruptionSensitivity}
        labels={words.sensitivities}
        unset={unset}
        {...field("interruptionSensitivity")}
      />
      <Choice
        label={words.names.thinkingCue}
        labels={words.cue}
        unset={unset}
        {...cue("enabled")}
      />
      <Seconds label={words.cueDelay} placeholder={unset} {...cue("afterMs")} />
      <Text
        label={words.cuePhrase}
        placeholder={unset}
        style={{ gridColumn: "span 2" }}
        {...cue("phrase")}
      />
    </Pair>
  );
}

export function Destinations({ value, onChange }: Field<Schemas["Destination"][]>) {
  const words = useSettingWords();
  const blank: Schemas["Destination"] = { name: "", number: "" };
  return (
    <Rows rows={value ?? []} onChange={onChange} blank={blank} add={words.addDestination}>
      {(row, change) => (
        <>
          <Text
            required
            label={words.destination}
            flex={2}
            value={row.name}
            onChange={(name) => change({ name })}
          />
          <Text
            required
            label={words.number}
            flex={2}
            value={row.number}
            onChange={(number) => change({ number })}
          />
          <Text
            label={words.condition}
            flex={3}
            value={row.condition}
            onChange={(condition) => change({ condition })}
          />
        </>
      )}
    </Rows>
  );
}
