import { TagsInput } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { filled } from "../../records";
import { useSession } from "../../session/session";
import { SecretField } from "../../settings/SecretField";
import { Copyable } from "../../ui/Copyable";
import { Count, type Field, fieldsOf, Seconds, Text } from "../../ui/form";
import { useWords } from "./words";

export type Channel = Schemas["Channel"];
export type Service = Channel["service"];

export const webhookUrl = (workspace: string, channel: string) =>
  `${location.origin}/channels/${workspace}/${encodeURIComponent(channel)}`;

function ServiceFields({ id, value: service, onChange }: Field<Service> & { id: string }) {
  const words = useWords();
  /** A required field's props, by its key. */
  function fieldsFor<Kind extends Service>(value: Kind) {
    const field = fieldsOf<Kind>({ value, onChange });
    return <Key extends keyof Kind & keyof typeof words.fields>(key: Key) => ({
      ...field(key),
      label: words.fields[key],
      name: `${id}_${key}`,
      required: true,
    });
  }

  switch (service?.kind) {
    case "web": {
      const field = fieldsFor(service);
      return (
        <>
          <TagsInput
            label={words.fields.origins}
            description={words.originsHelp}
            placeholder="https://example.com"
            value={service.origins ?? []}
            onChange={(origins) => field("origins").onChange(filled(origins))}
          />
          <SecretField
            {...field("identitySecret")}
            description={words.identityHelp}
            required={false}
            generated="token"
          />
        </>
      );
    }
    case "whatsapp": {
      const field = fieldsFor(service);
      return (
        <>
          <Text {...field("phoneNumberId")} />
          <SecretField {...field("accessToken")} />
          <SecretField {...field("appSecret")} />
          <SecretField {...field("verifyToken")} generated="token" />
        </>
      );
    }
    case "telegram": {
      const field = fieldsFor(service);
      return (
        <>
          <SecretField {...field("botToken")} />
          <SecretField {...field("webhookSecret")} generated="token" />
        </>
      );
    }
    case "twilio": {
      const field = fieldsFor(service);
      return (
        <>
          <Text {...field("accountSid")} />
          <SecretField {...field("authToken")} />
          <Text {...field("from")} placeholder="+15550100" description={words.fromHelp} />
        </>
      );
    }
    case "chatwoot": {
      const field = fieldsFor(service);
      return (
        <>
          <Text {...field("baseUrl")} placeholder="https://app.chatwoot.com" />
          <Count {...field("accountId")} />
          <SecretField {...field("accessToken")} />
          <SecretField {...field("webhookSecret")} />
        </>
      );
    }
    case undefined:
      return null;
  }
}

export function ChannelFields({ id, ...channel }: Field<Channel> & { id: string }) {
  const words = useWords();
  const workspace = useSession().workspace.id;
  const field = fieldsOf(channel);
  const kind = channel.value?.service.kind ?? "web";
  const snippet = `<script src="${location.origin}/widget.js" data-channel="${workspace}/${id}" async></script>`;
  return (
    <>
      <ServiceFields id={id} {...field("service")} />
      <Seconds label={words.fields.burstMs} placeholder="2" max={30} {...field("burstMs")} />
      <Copyable
        label={kind === "web" ? words.snippet : words.webhook}
        description={words.steps[kind]}
        value={kind === "web" ? snippet : webhookUrl(workspace, id)}
      />
    </>
  );
}
