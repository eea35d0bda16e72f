import { Badge, Button } from "@mantine/core";
import { MessageCircle } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { Link, useParams } from "wouter";
import { useAgents } from "../api/summaries";
import { Datasets } from "../resources/Datasets";
import { Knowledge } from "../resources/Knowledge";
import { Skills } from "../resources/Skills";
import { Tools } from "../resources/Tools";
import { useDraft, useStored } from "../ui/draft";
import { DraftForm } from "../ui/DraftForm";
import type { Field } from "../ui/form";
import { Page } from "../ui/Page";
import { RoutedTabs } from "../ui/RoutedTabs";
import { Loaded } from "../ui/states";
import { useCommonWords } from "../ui/words";
import { type Agent, type AgentFile, agentFile, useAgent } from "./agent";
import { Channels } from "./channels/Channels";
import { General } from "./General";
import { Hours } from "./Hours";
import { LinkedFlows } from "./LinkedFlows";
import { Model } from "./Model";
import { Sharing } from "./Sharing";
import { useWords } from "./words";

const SubagentsSection = lazy(() => import("../voice/SubagentsSection"));
const VoiceTab = lazy(() => import("../voice/VoiceTab"));

/** The tabs that edit the agent's file share one draft. */
function Settings({ agent, part: Part }: { agent: Agent; part: ComponentType<Field<AgentFile>> }) {
  const draft = useDraft(agentFile(agent.id));
  return (
    <DraftForm draft={draft} writes={agent.writes} labels={useWords().fields}>
      <Part value={draft.value} onChange={draft.onChange} />
    </DraftForm>
  );
}

type Tab = keyof ReturnType<typeof useWords>["tabs"];

const TABS: Record<Tab, (agent: Agent) => ReactNode> = {
  general: (agent) => (
    <>
      <Settings agent={agent} part={General} />
      <Suspense>
        <SubagentsSection agent={agent.id} />
      </Suspense>
    </>
  ),
  model: (agent) => <Settings agent={agent} part={Model} />,
  hours: (agent) => <Settings agent={agent} part={Hours} />,
  flows: (agent) => <LinkedFlows agent={agent} />,
  skills: (agent) => <Skills agent={agent} />,
  knowledge: (agent) => <Knowledge agent={agent} />,
  tools: (agent) => <Tools agent={agent} />,
  datasets: () => <Datasets />,
  channels: (agent) => <Channels agent={agent.id} />,
  voice: (agent) => <VoiceTab agent={agent.id} />,
  sharing: (agent) => <Sharing agent={agent} />,
};

export default function AgentPage() {
  const words = useWords();
  const common = useCommonWords();
  const params = useParams<{ agent: string; tab?: string }>();
  const agent = useAgent(params.agent);
  const agents = useAgents();
  const file = useStored(agentFile(agent.id));
  const base = `/agents/${agent.id}`;
  const action = agent.chats ? (
    <Button component={Link} href={`${base}/chat`} variant="light" leftSection={<MessageCircle />}>
      {words.test}
    </Button>
  ) : (
    !agent.writes && <Badge color="gray">{common.readOnly}</Badge>
  );
  const page = (
    <Page
      key={agent.id}
      title={agent.name}
      parent={{ title: words.title, href: "/agents" }}
      actions={action}
    >
      <RoutedTabs
        base={base}
        tabs={Object.keys(TABS) as Tab[]}
        labels={words.tabs}
        asked={params.tab}
      >
        {(tab) => TABS[tab](agent)}
      </RoutedTabs>
    </Page>
  );
  return <Loaded query={file}>{() => <Loaded query={agents}>{() => page}</Loaded>}</Loaded>;
}
