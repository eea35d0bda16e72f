import { Button, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import { api } from "../../api/client";
import { prettyJson } from "../../json";
import { own } from "../../records";
import { useSession } from "../../session/session";
import { AddButton, ButtonsCell, Collection, NameCell } from "../../ui/Collection";
import { DeleteButton } from "../../ui/DeleteButton";
import { parsed, type Stored, useDraft } from "../../ui/draft";
import { DraftPanel } from "../../ui/DraftForm";
import { Choice, Text } from "../../ui/form";
import { freeId } from "../../ui/ids";
import { notify } from "../../ui/notify";
import { FormPanel } from "../../ui/Panel";
import { useOpenPanel, useUnsaved } from "../../ui/unsaved";
import { useCommonWords } from "../../ui/words";
import { type Channel, ChannelFields, type Service, webhookUrl } from "./ChannelFields";
import { useWords } from "./words";

const CHANNEL = "/v1/channels/{channel}";

const WEB: Service = { kind: "web" };

const channelFile = (channel: string): Stored<Channel> => ({
  key: ["channel", channel],
  read: () => api.read(CHANNEL, { channel }).then(parsed<Channel>),
  write: (file, etag) => api.write(CHANNEL, { channel, content: prettyJson(file), etag }),
});

const loadChannels = () => api.all("/v1/channels");

function NewChannel({ agent, ...props }: { agent: string; close: () => void }) {
  const words = useWords();
  const common = useCommonWords();
  const workspace = useSession().workspace.id;
  const channels = useQuery({ queryKey: ["channels"], queryFn: loadChannels });
  const taken = channels.data?.map(({ id }) => id) ?? [];
  const [unsaved, setUnsaved] = useUnsaved<Channel & { name?: string }>(["new channel", agent]);
  const { name: typed, ...file } = { format: 1, agent, service: WEB, ...unsaved } as const;
  const setFile = (file: Channel) => setUnsaved({ ...file, name: typed });
  const { service } = file;
  const id = typed ?? freeId(service.kind, taken, "-");
  const invalid = typed !== undefined && taken.includes(typed);

  function close() {
    setUnsaved(undefined);
    props.close();
  }

  function save() {
    // Twilio signs its requests with the address that it was given.
    const signed = service.kind === "twilio" && { webhookUrl: webhookUrl(workspace, id) };
    return channelFile(id).write({ ...file, service: { ...service, ...signed } }, null);
  }

  return (
    <FormPanel writes title={words.connect} {...{ invalid, save, close }}>
      <Choice
        label={words.service}
        labels={words.services}
        value={service.kind}
        onChange={(kind) => setFile({ ...file, service: { kind } as Service })}
      />
      <Text
        required
        label={common.name}
        description={words.nameHelp}
        error={invalid && words.taken}
        value={id}
        onChange={(name = "") => setUnsaved({ ...file, name: name.replace(/[^\w.-]/g, "-") })}
      />
      <ChannelFields id={id} value={file} onChange={(file) => file && setFile(file)} />
    </FormPanel>
  );
}

function ChannelForm({ id, close }: { id: string; close: () => void }) {
  const draft = useDraft(channelFile(id), close);
  const writes = useSession().can("admin");
  return (
    <DraftPanel title={id} labels={useWords().fields} {...{ draft, writes, close }}>
      <ChannelFields id={id} value={draft.value} onChange={draft.onChange} />
    </DraftPanel>
  );
}

/** Tells Telegram where to send the channel's messages. */
function Register({ channel }: { channel: string }) {
  const words = useWords();
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.post(`${CHANNEL}/connect`, { channel }),
    onSuccess: () => notify(words.registered),
  });
  return (
    <Button variant="default" size="xs" flex="none" loading={isPending} onClick={() => mutate()}>
      {words.register}
    </Button>
  );
}

export function Channels({ agent }: { agent: string }) {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("admin");
  const channels = useQuery({
    queryKey: ["channels"],
    queryFn: loadChannels,
    select: (all) => all.filter((channel) => channel.agent === agent),
  });
  const [open = {}, setOpen] = useOpenPanel<{ edit?: string; add?: true }>("channels", agent);
  const close = () => setOpen(undefined);
  return (
    <>
      <Collection
        query={channels}
        icon={Plug}
        words={words}
        action={
          writes && <AddButton onClick={() => setOpen({ add: true })}>{words.connect}</AddButton>
        }
        columns={[common.name, words.service, ""]}
      >
        {({ id, service }) => (
          <Table.Tr key={id}>
            <NameCell open={() => setOpen({ edit: id })}>{id}</NameCell>
            <Table.Td>{own(words.services, service) ?? service}</Table.Td>
            <ButtonsCell>
              {writes && service === "telegram" && <Register channel={id} />}
              {writes && (
                <DeleteButton
                  name={id}
                  message={words.deleteHelp}
                  remove={() => api.delete(CHANNEL, { channel: id })}
                />
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open.add && <NewChannel agent={agent} close={close} />}
      {open.edit && <ChannelForm id={open.edit} close={close} />}
    </>
  );
}
