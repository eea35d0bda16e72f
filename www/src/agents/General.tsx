import { Select } from "@mantine/core";
import { useLanguage } from "../i18n";
import { type Field, fieldsOf, LongText, Pair, Text } from "../ui/form";
import { localeChoices, timeZoneChoices } from "../ui/locales";
import type { AgentFile } from "./agent";
import { useWords } from "./words";

/** What every agent must have. */
export function Basics(file: Field<AgentFile>) {
  const { fields } = useWords();
  const field = fieldsOf(file);
  const [locale, timeZone] = [field("locale"), field("timeZone")];
  return (
    <>
      <Text required data-autofocus label={fields.name} {...field("name")} />
      <Pair>
        <Select
          searchable
          label={fields.locale}
          data={localeChoices(useLanguage(), locale.value)}
          value={locale.value}
          onChange={(chosen) => chosen && locale.onChange(chosen)}
        />
        <Select
          searchable
          label={fields.timeZone}
          data={timeZoneChoices(timeZone.value)}
          value={timeZone.value}
          onChange={(chosen) => chosen && timeZone.onChange(chosen)}
        />
      </Pair>
    </>
  );
}

export function General(file: Field<AgentFile>) {
  const words = useWords();
  const field = fieldsOf(file);
  return (
    <>
      <Basics {...file} />
      <LongText
        label={words.fields.prompt}
        description={words.promptHelp}
        placeholder={words.promptExample}
        minRows={4}
        {...field("prompt")}
      />
      <LongText
        label={words.fields.handoffMessage}
        description={words.handoffHelp}
        placeholder={words.standardMessage}
        {...field("handoffMessage")}
      />
      <LongText
        label={words.fields.fallbackMessage}
        description={words.fallbackHelp}
        placeholder={words.standardMessage}
        {...field("fallbackMessage")}
      />
    </>
  );
}
