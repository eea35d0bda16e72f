/** The fields that the main agent and subagents share. An empty field saves nothing. */
import {
  Button,
  Drawer,
  Fieldset,
  Group,
  Select,
  SimpleGrid,
  Stack,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { IconButton } from "../ui/IconButton";
import { FailureAlert } from "../ui/states";
import { useCommonWords } from "../ui/words";
import { choices, type Subagent, VOICE_PROVIDERS } from "./data";
import { useSettingWords } from "./words";

export interface Field<Value> {
  value: Value | null | undefined;
  onChange: (value: Value | undefined) => void;
}

/** The props of a field for each key of an object, which is absent while they all are. */
export function fieldsOf<Whole extends object>({ value, onChange }: Field<Whole>) {
  return <Key extends keyof Whole>(key: Key): Field<NonNullable<Whole[Key]>> => ({
    value: value?.[key] ?? undefined,
    onChange(part) {
      const whole = { ...value, [key]: part } as Whole;
      onChange(Object.values(whole).some((each) => each !== undefined) ? whole : undefined);
    },
  });
}

export const Text = ({
  value,
  onChange,
  ...props
}: Field<string> & Omit<TextInputProps, keyof Field<string>>) => (
  <TextInput
    {...props}
    value={value ?? ""}
    onChange={(event) => onChange(event.currentTarget.value || undefined)}
  />
);

interface ChoiceProps<Value> extends Field<Value> {
  label: string;
  labels: Record<`${Value & (string | boolean)}`, string>;
  /** What leaving it unset means. Without it a value is required. */
  unset?: string;
}

export function Choice<Value extends string | boolean>({
  label,
  labels,
  unset,
  value,
  onChange,
}: ChoiceProps<Value>) {
  const read = (key: string | null) =>
    ({ true: true, false: false })[key ?? ""] ?? (key || undefined);
  return (
    <Select
      label={label}
      flex={2}
      data={choices({ ...(unset && { "": unset }), ...labels })}
      value={String(value ?? "")}
      onChange={(key) => onChange(read(key) as Value | undefined)}
    />
  );
}

export const Pair = ({ children }: { children: ReactNode }) => (
  <SimpleGrid cols={2} spacing="sm" verticalSpacing="xs">
    {children}
  </SimpleGrid>
);

export const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <Fieldset legend={title} p="sm">
    <Stack gap="xs">{children}</Stack>
  </Fieldset>
);

export function Account({ apiKey, baseUrl }: Record<"apiKey" | "baseUrl", Field<string>>) {
  const words = useSettingWords();
  return (
    <>
      <Text label={words.apiKey} placeholder="{{secrets.NAME}}" {...apiKey} />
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
      <Text label={words.cuePhrase} placeholder={unset} {...cue("phrase")} />
    </Pair>
  );
}

interface RowsProps<Row> {
  rows: Row[];
  onChange: (rows: Row[]) => void;
  blank: Row;
  add: string;
  children: (row: Row, change: (part: Partial<Row>) => void) => ReactNode;
}

export function Rows<Row>({ rows, onChange, blank, add, children }: RowsProps<Row>) {
  const { remove } = useCommonWords();
  return (
    <>
      {rows.map((row, at) => (
        <Group key={at} gap="xs" align="flex-end" wrap="nowrap">
          {children(row, (part) => onChange(rows.with(at, { ...row, ...part })))}
          <IconButton
            icon={X}
            label={remove}
            mb={4}
            onClick={() => onChange(rows.toSpliced(at, 1))}
          />
        </Group>
      ))}
      <Button
        variant="subtle"
        size="compact-sm"
        w="fit-content"
        leftSection={<Plus />}
        onClick={() => onChange([...rows, blank])}
      >
        {add}
      </Button>
    </>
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

interface FormProps {
  title: string;
  writes: boolean;
  /** A field says what is wrong. */
  invalid?: boolean;
  save: () => Promise<unknown>;
  close: () => void;
  children: ReactNode;
}

/** A form in a side panel. Whoever may only read sees it with nothing to change. */
export function FormPanel({ title, writes, invalid, save, close, children }: FormProps) {
  const words = useCommonWords();
  const saving = useMutation({ mutationFn: save, onSuccess: close, meta: { inline: true } });
  return (
    <Drawer
      opened
      position="right"
      size={640}
      title={title}
      onClose={close}
      closeOnClickOutside={!writes}
      closeButtonProps={{ "aria-label": words.close }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          saving.mutate();
        }}
      >
        <Fieldset variant="unstyled" disabled={!writes}>
          <Stack gap="sm">{children}</Stack>
        </Fieldset>
        {writes && (
          <Stack gap="xs" pos="sticky" bottom={0} py="sm" bg="var(--surface)" style={{ zIndex: 2 }}>
            <FailureAlert error={saving.error} />
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={close}>
                {words.cancel}
              </Button>
              <Button type="submit" disabled={invalid} loading={saving.isPending}>
                {words.save}
              </Button>
            </Group>
          </Stack>
        )}
      </form>
    </Drawer>
  );
}
