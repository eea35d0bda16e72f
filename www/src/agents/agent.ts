import { api, type Schemas } from "../api/client";
import { useAgents } from "../api/summaries";
import { prettyJson } from "../json";
import { useSession } from "../session/session";
import { parsed, type Stored } from "../ui/draft";

export type AgentFile = Schemas["AgentInput"];

export const agentFile = (agent: string): Stored<AgentFile> => ({
  key: ["agent", agent],
  read: () => api.read("/v1/agents/{agent}", { agent }).then(parsed<AgentFile>),
  write: (file, etag) =>
    api.write("/v1/agents/{agent}", { agent, content: prettyJson(file), etag }),
});

/** An agent's name, and whether the user may change it and answer its customers. */
export function useAgent(id: string) {
  const { person, can } = useSession();
  const summary = useAgents().data?.find((agent) => agent.id === id);
  const shared = summary?.access === "write";
  return {
    id,
    name: summary?.name ?? id,
    // For a person the share is enough, whatever their role; a key also needs the scope.
    writes: shared && (Boolean(person) || can("write")),
    attends: shared && can("attend"),
    chats: shared && can("chat") && can("conversations"),
  };
}

export type Agent = ReturnType<typeof useAgent>;
