import { ApiError } from "../api/client";
import { sentence } from "./sentence";
import { useCommonWords } from "./words";

const KINDS = {
  0: "unreachable",
  400: "invalid",
  401: "signedOut",
  403: "forbidden",
  404: "notFound",
  409: "conflict",
  412: "stale",
  413: "invalid",
  422: "invalid",
  429: "tooMany",
} as const;

/** A headline in the user's language, and the cause as it was reported. */
export function describeFailure(error: unknown) {
  const words = useCommonWords.current();
  const status = error instanceof ApiError ? error.status : -1;
  const kind = status in KINDS ? KINDS[status as keyof typeof KINDS] : "other";
  const cause = error instanceof Error ? error.message : String(error);
  return {
    title: words.failures[kind],
    message: kind === "unreachable" ? words.checkConnection : sentence(cause),
  };
}
