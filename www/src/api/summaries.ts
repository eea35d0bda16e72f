import { useQuery } from "@tanstack/react-query";
import { own } from "../records";
import { api, type Schemas } from "./client";

const byName = (left: { id: string; name?: string | null }, right: typeof left) =>
  (left.name || left.id).localeCompare(right.name || right.id);

const load = async () => (await api.all("/v1/flows")).sort(byName);

export type FlowSummary = Awaited<ReturnType<typeof load>>[number];

export const useFlows = () => useQuery({ queryKey: ["flows"], queryFn: load });

export const useAgents = () =>
  useQuery({ queryKey: ["agents"], queryFn: () => api.all("/v1/agents") });

const namesIn = (items: { id: string; name?: string | null }[] | undefined) => (id: string) =>
  items?.find((item) => item.id === id)?.name || id;

export const useFlowNames = () => namesIn(useFlows().data);

export const useAgentNames = () => namesIn(useAgents().data);

/** What uses a resource or a secret, in words. */
export function useUserNames() {
  const names = { flow: useFlowNames(), agent: useAgentNames(), settings: () => "Webhooks" };
  return (users: Schemas["FileReference"][]) =>
    users.map(({ kind, id }) => own(names, kind)?.(id) ?? id).join(", ");
}
