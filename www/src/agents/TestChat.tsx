import { Button, Center, Title } from "@mantine/core";
import { useDocumentTitle, useSessionStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, Lock, MessageCircle, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useLocation, useParams } from "wouter";
import { api, type Schemas } from "../api/client";
import { useAgents } from "../api/summaries";
import { KeepAsTest } from "../flows/insight/KeepAsTest";
import { Composer } from "../inbox/Composer";
import { tracedEntry, useConversation } from "../inbox/conversation";
import classes from "../inbox/inbox.module.css";
import { Trace } from "../inbox/trace/Trace";
import { useWords as useTraceWords } from "../inbox/trace/words";
import { Transcript } from "../inbox/Transcript";
import { useSession } from "../session/session";
import { randomId } from "../ui/bytes";
import { IconButton } from "../ui/IconButton";
import { Empty, Loaded } from "../ui/states";
import { type Agent, useAgent } from "./agent";
import { useWords } from "./words";

/** The chat outlives a reload and a visit to the canvas. A new customer starts it again. */
function useChat(agent: string) {
  const { workspace, person } = useSession();
  const [first] = useState(randomId);
  return useSessionStorage<{ customer: string; conversation?: string }>({
    key: `cauce.chat.1/${workspace.id}/${person?.id ?? ""}/${agent}`,
    defaultValue: { customer: first },
    getInitialValueInEffect: false,
  });
}

function Chat({ agent }: { agent: Agent }) {
  const words = useWords();
  const { title } = useTraceWords();
  const [, navigate] = useLocation();
  const [{ customer, conversation }, setChat] = useChat(agent.id);
  const { summary, pages } = useConversation(conversation);
  const [chosen, setChosen] = useState<number>();
  const traced = tracedEntry(pages.data, chosen);

  async function say(message: Omit<Schemas["CustomerMessage"], "customer">) {
    const body = { ...message, customer, test: true };
    const answer = await api.post("/v1/agents/{agent}/messages", { agent: agent.id, body });
    setChat((chat) =>
      chat.customer === customer ? { customer, conversation: answer.conversation } : chat,
    );
    setChosen(undefined);
  }
  const tap = useMutation({ mutationFn: say });

  return (
    <div className={classes.thread}>
      <div className={classes.chat}>
        <header className={classes.header}>
          <IconButton
            icon={ArrowLeft}
            label={words.back}
            size="lg"
            onClick={() => navigate(`/agents/${agent.id}`)}
          />
          <div>
            <Title order={1} fz="h2" lineClamp={1}>
              {words.test}
            </Title>
            <div className="detail">{agent.name}</div>
          </div>
          <Button
            size="xs"
            variant="default"
            leftSection={<RotateCcw />}
            disabled={!conversation}
            onClick={() => setChat({ customer: randomId() })}
          >
            {words.restart}
          </Button>
        </header>
        {conversation ? (
          <Transcript
            conversation={conversation}
            pages={pages}
            traced={traced?.number}
            trace={setChosen}
            choose={(choice, text) => tap.isPending || tap.mutate({ id: randomId(), text, choice })}
          />
        ) : (
          <Center flex={1}>
            <Empty icon={MessageCircle} title={words.chatIntro} description={words.chatHelp} />
          </Center>
        )}
        <Composer
          to={`test/${agent.id}`}
          label={words.chatMessage}
          hint={Boolean(summary.data?.ticket) && words.chatHandedOver}
          send={say}
        />
      </div>
      <aside className={classes.side} aria-label={title}>
        <div className={classes.header}>
          <Title order={2}>{title}</Title>
        </div>
        <div className={classes.panel} tabIndex={0}>
          <Trace trace={traced?.trace} />
          {conversation && !!traced?.trace?.runs.length && (
            <KeepAsTest conversation={conversation} entry={traced.number} />
          )}
        </div>
      </aside>
    </div>
  );
}

export default function TestChat() {
  const words = useWords();
  const agent = useAgent(useParams<{ agent: string }>().agent);
  useDocumentTitle(`${words.test} · ${agent.name} · Cauce`);
  return (
    <Loaded query={useAgents()}>
      {() =>
        agent.chats ? (
          <Chat key={agent.id} agent={agent} />
        ) : (
          <Empty icon={Lock} title={words.chatForbidden} />
        )
      }
    </Loaded>
  );
}
