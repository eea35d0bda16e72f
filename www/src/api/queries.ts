import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { notifyFailure } from "../ui/notify";
import { ApiError, hasStatus } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    /** `inline`: the screen shows the failure itself, so no notification is needed. */
    mutationMeta: { inline?: boolean };
  }
}

export const SESSION = ["session"];

function recheckSession(error: Error) {
  if (hasStatus(error, 401))
    void queryClient.invalidateQueries({ queryKey: SESSION }, { cancelRefetch: false });
}

const isRefusal = (error: Error) =>
  error instanceof ApiError && error.status >= 400 && error.status < 500;

/** Any successful write refreshes whatever is on screen, so no screen lists what its writes affect. */
export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: recheckSession }),
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries(),
    onError(error, _variables, _result, mutation) {
      recheckSession(error);
      if (!mutation.meta?.inline) notifyFailure(error);
    },
  }),
});
