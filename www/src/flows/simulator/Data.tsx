import { Divider, Select, Stack, Switch, TextInput, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useLanguage } from "../../i18n";
import { filled } from "../../records";
import { localeChoices, timeZoneChoices } from "../../ui/locales";
import { PairsField } from "../fields/ValueField";
import { useIdentityChoices, useVariableChoices } from "../fields/VariablePicker";
import { useWords as useFieldWords } from "../fields/words";
import { useEditor, useEditorState } from "../store";
import { Values } from "../../ui/Values";
import { variablesAfter } from "./trail";
import { useWords } from "./words";

function Part({ title, help, children }: { title: string; help: string; children: ReactNode }) {
  return (
    <Stack gap={6} role="group" aria-label={title}>
      <div>
        <Title order={3}>{title}</Title>
        <div className="detail">{help}</div>
      </div>
      {children}
    </Stack>
  );
}

/** An instant as a `datetime-local` input holds it, in the browser's own zone. */
function asLocalTime(instant: string) {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** What the run knows: its variables so far, and what it starts from. */
export function Data() {
  const words = useWords();
  const { use } = useFieldWords();
  const language = useLanguage();
  const { changeScenario } = useEditor();
  const scenario = useEditorState((state) => state.scenario);
  const turns =
    useEditorState(({ simulation }) =>
      simulation instanceof Error ? undefined : simulation?.turns,
    ) ?? [];
  const shown = useEditorState((state) => state.shownTurn) ?? turns.length - 1;
  const values = filled(variablesAfter(turns, shown));
  return (
    <Stack>
      <Part title={words.variables} help={values ? words.afterTurn(shown + 1) : words.noValues}>
        {values && <Values values={values} />}
      </Part>
      <Divider />
      <Part title={words.memory} help={words.memoryHelp}>
        <PairsField
          literal
          add={words.addValue}
          choices={useVariableChoices()}
          value={scenario.memory}
          onChange={(memory) => changeScenario({ memory })}
        />
      </Part>
      <Part title={words.identity} help={words.identityHelp}>
        <PairsField
          literal
          add={words.addValue}
          choices={useIdentityChoices()}
          other={use}
          value={scenario.identity}
          onChange={(identity) => changeScenario({ identity })}
        />
      </Part>
      <Divider />
      <Select
        searchable
        label={words.locale}
        data={localeChoices(language, scenario.locale)}
        value={scenario.locale}
        onChange={(locale) => changeScenario({ locale: locale ?? undefined })}
      />
      <Select
        searchable
        limit={40}
        label={words.timeZone}
        data={timeZoneChoices(scenario.timeZone)}
        value={scenario.timeZone}
        onChange={(timeZone) => changeScenario({ timeZone: timeZone ?? undefined })}
      />
      <TextInput
        type="datetime-local"
        max="9999-12-31T00:00"
        label={words.now}
        description={words.nowHelp}
        defaultValue={scenario.now ? asLocalTime(scenario.now) : ""}
        onChange={({ currentTarget: { value } }) =>
          changeScenario({ now: value ? new Date(value).toISOString() : undefined })
        }
      />
      <Switch
        label={words.open}
        checked={scenario.open ?? true}
        onChange={(event) => changeScenario({ open: event.currentTarget.checked })}
      />
    </Stack>
  );
}
