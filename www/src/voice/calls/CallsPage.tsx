import { Anchor, Button, Select, Table } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { Phone } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../../api/client";
import { useAgents } from "../../api/summaries";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { TimeAgo } from "../../ui/TimeAgo";
import { Listing } from "../../ui/Listing";
import { clock } from "../data";
import { callerName, EndingBadge } from "./parts";
import { useWords } from "./words";

function CallRow({ call, agent }: { call: Schemas["CallSummary"]; agent: string }) {
  const words = useWords();
  return (
    <Table.Tr>
      <Table.Td maw={420}>
        <Anchor component={Link} href={`/calls/${call.id}`} size="sm" fw={600} c="var(--accent)">
          {callerName(call.phone, call.line)}
        </Anchor>
        {call.direction === "outbound" && <span className="detail"> · {words.outbound}</span>}
        <div className="detail">{call.summary}</div>
      </Table.Td>
      <Table.Td>{call.nodes.join(" → ") || agent}</Table.Td>
      <Table.Td>
        <TimeAgo time={call.startedAt} />
      </Table.Td>
      <Table.Td>{clock(call.durationMs)}</Table.Td>
      <Table.Td>
        <EndingBadge ending={call.ending} />
      </Table.Td>
    </Table.Tr>
  );
}

export default function CallsPage() {
  const words = useWords();
  const agents = useAgents().data ?? [];
  const [agent, setAgent] = useState<string | null>(null);
  const calls = useInfiniteQuery({
    queryKey: ["calls", agent],
    queryFn: ({ pageParam: after }) =>
      api.get("/v1/calls", { query: { agent: agent || null, after, limit: 50 } }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval: 5000,
  });
  const options = [{ id: "", name: words.allAgents }, ...agents].map(({ id, name }) => ({
    value: id,
    label: name,
  }));
  const filter = agents.length > 1 && (
    <Select aria-label={words.agent} data={options} value={agent ?? ""} onChange={setAgent} />
  );
  return (
    <Page title={words.title} description={words.description} actions={filter}>
      <Loaded query={calls}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={Phone} title={words.none} description={words.noneHelp} />
          ) : (
            <Listing
              label={words.title}
              columns={[words.caller, words.agent, words.when, words.duration, words.ending]}
            >
              {items.map((call) => (
                <CallRow
                  key={call.id}
                  call={call}
                  agent={agents.find(({ id }) => id === call.agent)?.name ?? call.agent}
                />
              ))}
            </Listing>
          )
        }
      </Loaded>
      {calls.hasNextPage && (
        <Button
          variant="default"
          loading={calls.isFetchingNextPage}
          onClick={() => void calls.fetchNextPage()}
        >
          {words.more}
        </Button>
      )}
    </Page>
  );
}
