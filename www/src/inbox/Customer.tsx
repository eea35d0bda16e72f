import { Button, Group, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Eraser, X } from "lucide-react";
import { useLocation } from "wouter";
import type { Agent } from "../agents/agent";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import { own, without } from "../records";
import { confirm } from "../ui/confirm";
import { IconButton } from "../ui/IconButton";
import { notify } from "../ui/notify";
import { FailureAlert } from "../ui/states";
import { Values } from "../ui/Values";
import { useCommonWords } from "../ui/words";
import { Block } from "./Block";
import type { Conversation } from "./conversation";
import { channelName } from "./conversation";
import { Tickets } from "./Tickets";
import { useWords } from "./words";

const CUSTOMER = "/v1/channels/{channel}/customers/{customer}";

interface Props {
  conversation: Conversation;
  agent: Agent;
}

function Memory({ conversation: { channel, customer, last }, agent }: Props) {
  const words = useWords();
  const load = () => api.get(`${CUSTOMER}/memory`, { channel, customer });
  const { data, error } = useQuery({
    queryKey: ["memory", channel, customer, last],
    queryFn: load,
    placeholderData: (previous) => previous,
  });
  const forget = useMutation({
    mutationFn: async (name: string) =>
      api.put(`${CUSTOMER}/memory`, { channel, customer, body: without(await load(), [name]) }),
  });
  const ask = (name: string) =>
    confirm({
      title: words.forget(name),
      message: words.forgetHelp,
      onConfirm: () => forget.mutate(name),
    });
  return (
    <Block title={words.memory}>
      <FailureAlert error={!data && error} />
      {data && Object.keys(data).length === 0 && <div className="detail">{words.noMemory}</div>}
      {Object.entries(data ?? {}).map(([name, value]) => (
        <Group key={name} justify="space-between" align="flex-start" wrap="nowrap" gap="xs">
          <Values values={{ [name]: value }} />
          {agent.attends && (
            <IconButton icon={X} size="sm" label={words.forget(name)} onClick={() => ask(name)} />
          )}
        </Group>
      ))}
    </Block>
  );
}

export function Customer({ conversation, agent }: Props) {
  const words = useWords();
  const common = useCommonWords();
  const [, navigate] = useLocation();
  const { id, channel, customer, identity } = conversation;
  const erase = useMutation({
    async mutationFn() {
      await api.delete(CUSTOMER, { channel, customer });
      navigate("/conversations", { replace: true });
      queryClient.removeQueries({
        predicate: ({ queryKey }) => queryKey.includes(id) || queryKey.includes(customer),
      });
      notify(words.erased);
    },
  });
  const known = Object.entries(identity).map(
    ([name, value]) => [own(common.identity, name) ?? name, value] as const,
  );
  const facts = { ID: customer, [words.channel]: channelName(channel), [words.agent]: agent.name };
  return (
    <Stack>
      <Tickets conversation={conversation} attends={agent.attends} />
      <Block title={words.customer}>
        <Values values={{ ...Object.fromEntries(known), ...facts }} />
      </Block>
      <Memory conversation={conversation} agent={agent} />
      {agent.attends && (
        <Button
          variant="subtle"
          color="red"
          size="compact-sm"
          w="fit-content"
          leftSection={<Eraser />}
          loading={erase.isPending}
          onClick={() =>
            confirm({ title: words.erase, message: words.eraseHelp, onConfirm: erase.mutate })
          }
        >
          {words.erase}
        </Button>
      )}
    </Stack>
  );
}
