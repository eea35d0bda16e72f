import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";

const load = () => api.all("/v1/flows");

export type FlowSummary = Awaited<ReturnType<typeof load>>[number];

export const useFlows = () => useQuery({ queryKey: ["flows"], queryFn: load });

export const useAgents = () =>
  useQuery({ queryKey: ["agents"], queryFn: () => api.all("/v1/agents") });

export function useFlowNames() {
  const flows = useFlows().data;
  return (flow: string) => flows?.find(({ id }) => id === flow)?.name || flow;
}
