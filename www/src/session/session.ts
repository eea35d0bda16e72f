import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, hasStatus } from "../api/client";
import { useCredentials } from "../api/credentials";
import { queryClient, SESSION } from "../api/queries";

/** Its owners create the others and reset lost passwords. */
const FIRST_WORKSPACE = "main";

async function loadSession() {
  const session = await api.get("/v1/session");
  const { key, workspace: chosen } = useCredentials.getState();
  if (!key) {
    const membership = session.workspaces.find(({ id }) => id === chosen) ?? session.workspaces[0];
    useCredentials.setState({ workspace: membership?.id });
    return { ...session, workspace: membership && (await api.get("/v1/workspace")) };
  }
  const workspace = await api.get("/v1/workspace").catch((error: unknown) => {
    if (!hasStatus(error, 401)) throw error;
    useCredentials.setState({ key: undefined });
    return undefined;
  });
  return { ...session, person: null, workspaces: [], workspace };
}

type Loaded = Awaited<ReturnType<typeof loadSession>>;
type Session = Loaded & { workspace: NonNullable<Loaded["workspace"]> };
export type Ability = Session["workspace"]["scopes"][number];

export const useSessionQuery = () => useQuery({ queryKey: SESSION, queryFn: loadSession });

export const SessionContext = createContext<Session | null>(null);

/** Who is signed in, where, and what they may do there. The server has the last word. */
export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a signed-in screen");
  const { id, role, scopes } = session.workspace;
  const can = (ability: Ability) => scopes.includes(ability);
  return {
    ...session,
    can,
    runsServer: id === FIRST_WORKSPACE && role === "owner" && can("admin"),
  };
}

/** Starts afresh with these credentials: nothing loaded with the previous ones is kept. */
export function enter(credentials: { key?: string; workspace?: string }) {
  useCredentials.setState(credentials, true);
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION[0] });
  return queryClient.resetQueries();
}

export async function signOut() {
  if (!useCredentials.getState().key) await api.delete("/v1/session");
  await enter({});
}
