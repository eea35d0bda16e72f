import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, hasStatus, type Schemas } from "../api/client";
import { own } from "../records";
import { useWords } from "./words";

export type Conversation = Schemas["ConversationSummary"];
export type Entry = Schemas["ConversationEntry"];
export type Ticket = Schemas["Ticket"];

export const CONVERSATION = "/v1/conversations/{conversation}";
export const LIVE_MS = 2000;

/** A delivery can fail long after its entry was read. */
const RECHECK_MS = 15_000;

export const paged = {
  initialPageParam: undefined as string | null | undefined,
  getNextPageParam: (page: { next: string | null }) => page.next,
};

/** A conversation kept live. Only its summary is polled often, since entries carry whole traces. */
export function useConversation(id: string | undefined) {
  const conversation = id ?? "";
  const summary = useQuery({
    queryKey: ["conversation", id],
    queryFn: () => api.get(CONVERSATION, { conversation }),
    refetchInterval: ({ state }) => !hasStatus(state.error, 404) && LIVE_MS,
    enabled: Boolean(id),
  });
  const pages = useInfiniteQuery({
    ...paged,
    queryKey: ["entries", id],
    queryFn: ({ pageParam: after }) =>
      api.get(`${CONVERSATION}/entries`, { conversation, query: { after, limit: 40 } }),
    select: ({ pages }) => pages.flatMap(({ items }) => items).reverse(),
    refetchInterval: RECHECK_MS,
    enabled: Boolean(id),
  });

  const { refetch } = pages;
  const last = summary.data?.last ?? 0;
  const behind = last > (pages.data?.at(-1)?.number ?? Infinity);
  useEffect(() => {
    if (behind) void refetch({ cancelRefetch: false });
  }, [behind, last, refetch]);

  return { summary, pages };
}

export type Pages = ReturnType<typeof useConversation>["pages"];

/** The entry whose trace is shown: the chosen one, or else the latest that the agent answered. */
export const tracedEntry = (entries: Entry[] | undefined, chosen: number | undefined) =>
  entries?.findLast((entry) =>
    chosen === undefined ? hasThought(entry) : entry.number === chosen,
  );

export const hasThought = ({ trace, status }: Entry) => Boolean(trace) && status !== "human";

export const customerName = ({ identity, customer }: Conversation | Ticket) =>
  typeof identity.name === "string" && identity.name ? identity.name : customer;

/** Cauce's own reasons are put in words. A flow's are shown as its author wrote them. */
export const reasonLabel = (reason: string) => own(useWords.current().reasons, reason) ?? reason;

/** The channels that every workspace has are put in words. */
export const channelName = (channel: string) =>
  own(useWords.current().channels, channel) ?? channel;
