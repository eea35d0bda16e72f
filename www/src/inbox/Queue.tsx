import { Badge, Button, Group, Select, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Inbox, Search, SearchX } from "lucide-react";
import { Link } from "wouter";
import { create } from "zustand";
import { api } from "../api/client";
import { useAgentNames, useAgents } from "../api/summaries";
import { choices } from "../ui/form";
import { Empty, Failed, Loading } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import {
  channelName,
  type Conversation,
  customerName,
  LIVE_MS,
  paged,
  reasonLabel,
  type Ticket,
} from "./conversation";
import classes from "./inbox.module.css";
import { TicketBadge } from "./Tickets";
import { useWords } from "./words";

interface Filter {
  view: "open" | "tickets" | "all";
  agent?: string;
  search: string;
}

const SEARCH_LIVE_MS = 30_000;

/** Kept across a visit to the canvas. */
const useFilter = create<Filter>(() => ({ view: "open", search: "" }));

function load(
  { view, agent, search }: Filter,
  after: string | null | undefined,
): Promise<{ items: (Conversation | Ticket)[]; next: string | null }> {
  const query = { agent, search: search.trim() || undefined, after, limit: 50 };
  if (view === "all") return api.get("/v1/conversations", { query });
  return api.get("/v1/tickets", { query: { ...query, status: view === "open" ? "open" : "all" } });
}

/** The conversations that people have. A ticket lacks its latest message. */
const useAttended = (enabled: boolean) =>
  useQuery({
    queryKey: ["attended"],
    queryFn: () => api.get("/v1/conversations", { query: { status: "human" } }),
    select: ({ items }) => new Map(items.map((summary) => [summary.ticket, summary])),
    refetchInterval: LIVE_MS,
    enabled,
  }).data;

interface RowProps {
  item: Conversation | Ticket;
  summary?: Conversation;
  open?: string;
}

function Row({ item, summary, open }: RowProps) {
  const words = useWords();
  const agent = useAgentNames()(item.agent);
  const isTicket = "reason" in item;
  const conversation = isTicket ? item.conversation : item.id;
  return (
    <Link
      href={`/conversations/${conversation}`}
      className={classes.row}
      aria-current={conversation === open || undefined}
    >
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text size="sm" fw={600} truncate>
          {customerName(item)}
        </Text>
        <Text size="xs" c="dimmed" flex="none">
          <TimeAgo time={isTicket ? item.openedAt : item.updatedAt} />
        </Text>
      </Group>
      {isTicket && (
        <Text size="sm" truncate>
          {reasonLabel(item.reason)}
        </Text>
      )}
      {summary && (
        <Text size="sm" c={isTicket ? "dimmed" : undefined} truncate>
          {summary.preview}
        </Text>
      )}
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text size="xs" c="dimmed" truncate>
          {agent} · {channelName(item.channel)}
        </Text>
        {isTicket ? (
          <TicketBadge status={item.status} />
        ) : (
          <Badge color={item.ticket ? "orange" : "gray"} size="sm" flex="none">
            {words.statuses[item.status]}
          </Badge>
        )}
      </Group>
    </Link>
  );
}

function Rows({ filter, open }: { filter: Filter; open?: string }) {
  const words = useWords();
  const list = useInfiniteQuery({
    ...paged,
    queryKey: ["queue", filter],
    queryFn: ({ pageParam }) => load(filter, pageParam),
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    // Each page of a search reads thousands of rows.
    refetchInterval: filter.search ? SEARCH_LIVE_MS : LIVE_MS,
  });
  const attended = useAttended(filter.view !== "all");
  const { data: items, error } = list;
  if (!items)
    return error ? <Failed error={error} retry={() => void list.refetch()} /> : <Loading />;
  const empty =
    filter.agent || filter.search ? (
      <Empty icon={SearchX} title={list.hasNextPage ? words.noRecentMatch : words.noMatch} />
    ) : (
      <Empty
        icon={Inbox}
        title={words.none[filter.view]}
        description={words.noneHelp[filter.view]}
      />
    );
  return (
    <div className={classes.rows}>
      {error && (
        <Text className="fault" p="xs" role="status">
          {words.offline}
        </Text>
      )}
      {items.length === 0 && empty}
      {items.map((item) => (
        <Row
          key={item.id}
          item={item}
          summary={"reason" in item ? attended?.get(item.id) : item}
          open={open}
        />
      ))}
      {list.hasNextPage && (
        <Button
          variant="subtle"
          fullWidth
          loading={list.isFetchingNextPage}
          onClick={() => void list.fetchNextPage()}
        >
          {filter.search ? words.searchOlder : words.more}
        </Button>
      )}
    </div>
  );
}

/** The live list of tickets or conversations. */
export function Queue({ open }: { open?: string }) {
  const words = useWords();
  const agents = useAgents().data ?? [];
  const filter = useFilter();
  const [search] = useDebouncedValue(filter.search, 300);
  const agent = agents.find(({ id }) => id === filter.agent)?.id;
  return (
    <section className={classes.queue} aria-label={words.title}>
      <Stack gap="xs" p="sm">
        <Title order={1} fz="h2" lh="36px">
          {words.title}
        </Title>
        <Select
          aria-label={words.view}
          data={choices(words.views)}
          value={filter.view}
          onChange={(view) => useFilter.setState({ view: view as Filter["view"] })}
        />
        {agents.length > 1 && (
          <Select
            aria-label={words.agent}
            data={[
              { value: "", label: words.everyAgent },
              ...agents.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            value={agent ?? ""}
            onChange={(agent) => useFilter.setState({ agent: agent ?? undefined })}
          />
        )}
        <TextInput
          type="search"
          aria-label={words.findCustomer}
          placeholder={words.findCustomer}
          leftSection={<Search />}
          value={filter.search}
          onChange={(event) => useFilter.setState({ search: event.currentTarget.value })}
        />
      </Stack>
      <Rows filter={{ view: filter.view, agent, search }} open={open} />
    </section>
  );
}
