import { Alert, Button, Group, Text } from "@mantine/core";
import { GitMerge } from "lucide-react";
import type { ReactNode } from "react";
import { own } from "../records";
import { Clash, type Draft } from "./draft";
import { submitting } from "./form";
import { Fields, Footer, Panel } from "./Panel";
import { FailureAlert, Loaded } from "./states";
import { useCommonWords } from "./words";

interface Props<Value extends object> {
  draft: Draft<Value>;
  writes: boolean;
  /** What its fields are called, for telling of a clash. */
  labels: Record<string, string>;
  /** In a panel: closes it. */
  cancel?: () => void;
  children: ReactNode;
}

export function DraftForm<Value extends object>(props: Props<Value>) {
  const { draft, writes, labels, cancel, children } = props;
  const words = useCommonWords();
  const { error, mutate, isPending } = draft.saving;
  const fields = error instanceof Clash ? error.fields : undefined;
  const footer = (
    <Footer>
      {fields ? (
        <Alert color="yellow" icon={<GitMerge />} title={words.failures.stale}>
          {words.clash(fields.map((field) => own(labels, field) ?? field).join(", "))}
          <Group gap="xs" mt="xs">
            {(["theirs", "mine"] as const).map((keep) => (
              <Button key={keep} variant="default" onClick={() => mutate({ fields, keep })}>
                {words.keep[keep]}
              </Button>
            ))}
          </Group>
        </Alert>
      ) : (
        <FailureAlert error={error} />
      )}
      <Group justify="flex-end" gap="xs">
        <Text size="sm" c="dimmed" mr="auto" role="status">
          {draft.dirty && words.unsaved}
        </Text>
        {(cancel ?? draft.dirty) && (
          <Button variant="default" onClick={cancel ?? draft.discard}>
            {cancel ? words.cancel : words.discard}
          </Button>
        )}
        <Button type="submit" disabled={!cancel && !draft.dirty} loading={isPending}>
          {words.save}
        </Button>
      </Group>
    </Footer>
  );
  return (
    <Loaded query={draft.query}>
      {() => (
        <form style={{ maxWidth: 1000 }} onSubmit={submitting(() => mutate(undefined))}>
          <Fields writes={writes}>{children}</Fields>
          {writes && footer}
        </form>
      )}
    </Loaded>
  );
}

interface PanelProps<Value extends object> extends Omit<Props<Value>, "cancel"> {
  title: string;
  close: () => void;
}

export function DraftPanel<Value extends object>({ title, close, ...form }: PanelProps<Value>) {
  function cancel() {
    form.draft.discard();
    close();
  }
  return (
    <Panel title={title} close={cancel} guarded={form.draft.dirty}>
      <DraftForm {...form} cancel={cancel} />
    </Panel>
  );
}
