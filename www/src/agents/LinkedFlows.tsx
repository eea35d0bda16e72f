import { Button, Table } from "@mantine/core";
import { Workflow } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useFlows } from "../api/summaries";
import { StateBadge } from "../flows/list/StateBadge";
import { useWords as useResourceWords } from "../resources/words";
import { Collection, NameCell } from "../ui/Collection";
import { useCommonWords } from "../ui/words";
import type { Agent } from "./agent";
import { LinkCell } from "./links";
import { useWords } from "./words";

export function LinkedFlows({ agent }: { agent: Agent }) {
  const words = useWords();
  const [, navigate] = useLocation();
  return (
    <Collection
      query={useFlows()}
      icon={Workflow}
      words={words.flows}
      columns={[useResourceWords().used, useCommonWords().name, words.state]}
      action={
        <Button component={Link} href="/flows" variant="default" flex="none">
          {words.goToFlows}
        </Button>
      }
    >
      {(flow) => (
        <Table.Tr key={flow.id}>
          <LinkCell agent={agent} list="flows" id={flow.id} label={flow.name || flow.id} />
          <NameCell detail={flow.when} open={() => navigate(`/flows/${flow.id}`)}>
            {flow.name || flow.id}
          </NameCell>
          <Table.Td>
            <StateBadge flow={flow} />
            {!flow.version && flow.agents.includes(agent.id) && (
              <div className="fault">{words.unpublished}</div>
            )}
          </Table.Td>
        </Table.Tr>
      )}
    </Collection>
  );
}
