import { Anchor, Badge, Button, Group, Paper, Stack, Text, Tooltip } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { Link } from "wouter";
import { api } from "../api/client";
import { useFlowNames } from "../api/summaries";
import { filled } from "../records";
import { type Phrase, sentence } from "../ui/sentence";
import { FailureAlert } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import { Values } from "../ui/Values";
import { Block } from "./Block";
import { type Conversation, LIVE_MS, reasonLabel, type Ticket } from "./conversation";
import { HttpStatus } from "./trace/ToolCall";
import { useWords } from "./words";

export function TicketBadge({ status }: { status: Ticket["status"] }) {
  return (
    <Badge color={status === "open" ? "orange" : "gray"} size="sm" flex="none">
      {useWords().ticketStatuses[status]}
    </Badge>
  );
}

/** `holds`: the ticket keeps the agent silent, so there is something to hand back. */
export function CloseTicket({ ticket, holds }: { ticket: string; holds?: boolean }) {
  const words = useWords();
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: (how: "resolve" | "hand-back") =>
      api.post(`/v1/tickets/{ticket}/${how}`, { ticket }),
  });
  const disabled = isPending || isSuccess;
  return (
    <Group gap="xs" wrap="nowrap">
      {holds && (
        <Tooltip label={words.handBackHelp}>
          <Button
            size="xs"
            variant="default"
            disabled={disabled}
            onClick={() => mutate("hand-back")}
          >
            {words.handBack}
          </Button>
        </Tooltip>
      )}
      <Tooltip label={words.resolveHelp} disabled={!holds}>
        <Button
          size="xs"
          leftSection={<Check />}
          disabled={disabled}
          onClick={() => mutate("resolve")}
        >
          {words.resolve}
        </Button>
      </Tooltip>
    </Group>
  );
}

const TROUBLES = ["delivery_failed", "attachment_lost"];

function Card({ ticket, closes }: { ticket: Ticket; closes: boolean }) {
  const words = useWords();
  const flowName = useFlowNames();
  const { reason, status, flow, writes, pending, openedAt } = ticket;
  const { call, ...attached } = ticket.attached;
  const isCall = ticket.channel === "phone" && typeof call === "string";
  // A ticket that the server opened by itself has only its cause attached.
  const cause = TROUBLES.includes(reason) && !flow && (attached.cause as Phrase);
  const shown = !cause && filled(isCall ? attached : ticket.attached);
  return (
    <Paper withBorder p="sm" component="section" aria-label={`${words.ticket}: ${reason}`}>
      <Stack gap="xs">
        <div>
          <Group justify="space-between" align="flex-start" wrap="nowrap" gap="xs">
            <Text size="sm" fw={600}>
              {reasonLabel(reason)}
            </Text>
            <TicketBadge status={status} />
          </Group>
          <div className="detail">
            {flow && `${flowName(flow)} · `}
            <TimeAgo time={openedAt} />
          </div>
        </div>
        {cause && <div className="fault">{sentence(cause)}</div>}
        {shown && <Values values={shown} />}
        {isCall && (
          <Anchor component={Link} href={`/calls/${call}`} size="sm">
            {words.seeCall}
          </Anchor>
        )}
        {writes.length > 0 && (
          <Block title={words.writes}>
            {writes.map(({ tool, status }, at) => (
              <div key={at}>
                <span className="code">{tool}</span>{" "}
                {status ? (
                  <HttpStatus status={status} />
                ) : (
                  <div className="fault">{words.unanswered}</div>
                )}
              </div>
            ))}
          </Block>
        )}
        {pending.length > 0 && (
          <Block title={words.pending}>{pending.map(flowName).join(", ")}</Block>
        )}
        {closes && status === "open" && <CloseTicket ticket={ticket.id} />}
      </Stack>
    </Paper>
  );
}

export function Tickets({
  conversation,
  attends,
}: {
  conversation: Conversation;
  attends: boolean;
}) {
  const { id, agent, channel, customer } = conversation;
  const { data, error } = useQuery({
    queryKey: ["tickets of", id],
    queryFn: () => api.get("/v1/tickets", { query: { agent, channel, customer, status: "all" } }),
    refetchInterval: LIVE_MS,
  });
  if (!data) return <FailureAlert error={error} />;
  return data.items.map((ticket) => (
    <Card key={ticket.id} ticket={ticket} closes={attends && ticket.id !== conversation.ticket} />
  ));
}
