import { Button, Tabs, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useAgent } from "../agents/agent";
import { api, hasStatus } from "../api/client";
import { KeepAsTest } from "../flows/insight/KeepAsTest";
import { Failed, Loaded } from "../ui/states";
import { Composer } from "./Composer";
import {
  CONVERSATION,
  type Conversation,
  customerName,
  type Pages,
  tracedEntry,
  useConversation,
} from "./conversation";
import { Customer } from "./Customer";
import classes from "./inbox.module.css";
import { CloseTicket } from "./Tickets";
import { Trace } from "./trace/Trace";
import { useWords as useTraceWords } from "./trace/words";
import { Transcript } from "./Transcript";
import { useWords } from "./words";

function Open({ summary, pages, stale }: { summary: Conversation; pages: Pages; stale: boolean }) {
  const words = useWords();
  const { title } = useTraceWords();
  const { id: conversation, channel, status, ticket } = summary;
  const agent = useAgent(summary.agent);
  const [tab, setTab] = useState<string | null>("details");
  const [chosen, setChosen] = useState<number>();
  const traced = tracedEntry(pages.data, chosen);
  const takeOver = useMutation({
    mutationFn: () => api.post(`${CONVERSATION}/take-over`, { conversation }),
  });
  const replies = agent.attends && channel !== "phone";

  function trace(entry: number) {
    setChosen(entry);
    setTab("trace");
  }

  return (
    <div className={classes.thread}>
      <section className={classes.chat} aria-label={customerName(summary)}>
        <header className={classes.header}>
          <div>
            <Title order={2} lineClamp={1}>
              {customerName(summary)}
            </Title>
            <div className={stale ? "fault" : "detail"} role="status">
              {stale ? words.offline : words.statuses[status]}
            </div>
          </div>
          {ticket && agent.attends && <CloseTicket key={ticket} ticket={ticket} holds />}
          {!ticket && replies && (
            <Button
              size="xs"
              variant="default"
              loading={takeOver.isPending}
              onClick={() => takeOver.mutate()}
            >
              {words.takeOver}
            </Button>
          )}
        </header>
        <Transcript
          conversation={conversation}
          pages={pages}
          traced={tab === "trace" ? traced?.number : undefined}
          trace={trace}
        />
        {replies ? (
          <Composer
            to={conversation}
            label={words.reply}
            hint={!ticket && words.silences}
            send={(body) => api.post(`${CONVERSATION}/replies`, { conversation, body })}
          />
        ) : (
          <div className={`${classes.composer} detail`}>
            {agent.attends ? words.phoneCall : words.cannotReply}
          </div>
        )}
      </section>
      <Tabs value={tab} onChange={setTab} keepMounted={false} className={classes.side}>
        <Tabs.List grow h={60}>
          <Tabs.Tab value="details">{words.details}</Tabs.Tab>
          <Tabs.Tab value="trace">{title}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="details" className={classes.panel} tabIndex={0}>
          <Customer conversation={summary} agent={agent} />
        </Tabs.Panel>
        <Tabs.Panel value="trace" className={classes.panel} tabIndex={0}>
          <Trace trace={traced?.trace} />
          {!!traced?.trace?.runs?.length && (
            <KeepAsTest conversation={conversation} entry={traced.number} />
          )}
        </Tabs.Panel>
      </Tabs>
    </div>
  );
}

export function Thread({ id }: { id: string }) {
  const { summary, pages } = useConversation(id);
  const { error, refetch } = summary;
  // It was erased, or is no longer shared, so what had been loaded must not stay on show.
  if (hasStatus(error, 404) || hasStatus(error, 403)) {
    return <Failed error={error} retry={() => void refetch()} />;
  }
  return (
    <Loaded query={summary}>
      {(summary) => <Open summary={summary} pages={pages} stale={Boolean(error)} />}
    </Loaded>
  );
}
