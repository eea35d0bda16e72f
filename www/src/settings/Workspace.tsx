import { MultiSelect, Paper, Stack } from "@mantine/core";
import { api, type Schemas } from "../api/client";
import { compactJson } from "../json";
import { filled } from "../records";
import { useSession } from "../session/session";
import { parsed, type Stored, useDraft } from "../ui/draft";
import { DraftForm } from "../ui/DraftForm";
import { choices, Count, fieldsOf, Rows, Section, Text } from "../ui/form";
import { SecretField } from "./SecretField";
import { useWords } from "./words";

type Webhook = Schemas["Webhook"];

const workspaceSettings: Stored<Schemas["WorkspaceSettings"] & { name: string }> = {
  key: ["settings"],
  async read() {
    const [{ name }, { value, etag }] = await Promise.all([
      api.get("/v1/workspace"),
      api.read("/v1/settings").then(parsed<Schemas["WorkspaceSettings"]>),
    ]);
    return { value: { ...value, name }, etag };
  },
  async write({ name, ...settings }, etag) {
    await api.write("/v1/settings", { content: compactJson(settings), etag });
    await api.put("/v1/workspace", { body: { name } });
  },
};

export function Workspace() {
  const words = useWords();
  const draft = useDraft(workspaceSettings);
  const field = fieldsOf(draft);
  return (
    <DraftForm draft={draft} writes={useSession().can("admin")} labels={words.fields}>
      <Text required label={words.fields.name} {...field("name")} />
      <Count
        label={words.fields.retentionDays}
        description={words.retentionHelp}
        placeholder={words.keepAll}
        min={1}
        {...field("retentionDays")}
      />
      <Section title={words.fields.webhooks}>
        <div className="detail">{words.webhooksHelp}</div>
        <Rows<Webhook>
          align="flex-start"
          rows={draft.value?.webhooks ?? []}
          onChange={field("webhooks").onChange}
          blank={{ url: "", secret: "" }}
          add={words.addWebhook}
        >
          {({ url, secret, events = [] }, change) => (
            <Paper withBorder p="sm" flex={1}>
              <Stack gap="xs">
                <Text
                  required
                  type="url"
                  label={words.address}
                  value={url}
                  onChange={(url) => change({ url })}
                />
                <SecretField
                  required
                  label={words.signingSecret}
                  name="webhook"
                  generated="webhook"
                  value={secret}
                  onChange={(secret) => change({ secret })}
                />
                <MultiSelect
                  label={words.events}
                  placeholder={events.length === 0 ? words.everyEvent : undefined}
                  data={choices(words.eventNames)}
                  value={events}
                  onChange={(chosen) => change({ events: filled(chosen) as Webhook["events"] })}
                />
              </Stack>
            </Paper>
          )}
        </Rows>
      </Section>
    </DraftForm>
  );
}
