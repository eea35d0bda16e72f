import { currentLanguage } from "../i18n";
import { compactJson, parseJson } from "../json";
import { credentialHeaders } from "./credentials";
import type { components, paths } from "../../../dist/api/schema";

export type Schemas = components["schemas"];

type Method = "get" | "put" | "post" | "delete";
export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, object> ? P : never;
}[keyof paths];
type Operation<M extends Method, P extends keyof paths> = paths[P][M];
type JsonOf<T> = T extends { content: { "application/json": infer Body } } ? Body : undefined;
type Answer<O> = O extends { responses: infer R } ? JsonOf<R[keyof R & (200 | 201 | 204)]> : never;
type Body<O> = O extends { requestBody?: infer B } ? JsonOf<NonNullable<B>> : never;
type Item<O> = Answer<O> extends { items: (infer I)[] } ? I : never;

type Names<P> = P extends `${string}{${infer Name}}${infer Rest}` ? Name | Names<Rest> : never;
type Params<P> = Record<Names<P>, string | number>;

export interface Extras {
  query?: Record<string, string | number | boolean | null | undefined>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** A path's parameters go beside the options: `api.get("/v1/flows/{flow}/versions", { flow })`. */
type Options<P, More = unknown> = [Names<P>] extends [never]
  ? [options?: Extras & More]
  : [options: Params<P> & Extras & More];

/** A refusal by the server (RFC 9457), or status 0 when it could not be reached. */
export class ApiError extends Error {
  readonly status: number;
  readonly problem: Partial<Schemas["ProblemDetails"]>;

  constructor(status: number, problem: Partial<Schemas["ProblemDetails"]> = {}) {
    super(problem.detail ?? `HTTP ${status}`);
    this.status = status;
    this.problem = problem;
  }
}

export const hasStatus = (error: unknown, status: number): error is ApiError =>
  error instanceof ApiError && error.status === status;

/** Sends a request as the signed-in user. Any answer but a success throws an `ApiError`. */
export async function send(method: Method, path: string, options: Extras = {}, body?: BodyInit) {
  const params = options as Record<string, string | number>;
  const address = path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(params[name] ?? ""),
  );
  const url = new URL(address, location.origin);
  for (const [name, value] of Object.entries(options.query ?? {})) {
    if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
  }
  const response = await fetch(url, {
    method,
    body,
    signal: options.signal,
    cache: "no-store",
    headers: {
      "content-type": "application/json",
      "accept-language": currentLanguage(),
      ...credentialHeaders(),
      ...options.headers,
    },
  }).catch(() => {
    throw new ApiError(0);
  });
  if (response.ok) return response;
  const explained = response.headers.get("content-type")?.includes("json");
  throw new ApiError(
    response.status,
    explained ? (parseJson(await response.text()) as Schemas["ProblemDetails"]) : {},
  );
}

function verb<M extends Method>(method: M) {
  return async <P extends PathOf<M>>(
    path: P,
    ...[options]: Options<P, { body?: Body<Operation<M, P>> }>
  ) => {
    const body = options?.body === undefined ? undefined : compactJson(options.body);
    const text = await (await send(method, path, options, body)).text();
    return (text ? parseJson(text) : undefined) as Answer<Operation<M, P>>;
  };
}

/** Every item of a list, page after page. */
async function all<P extends PathOf<"get">>(path: P, ...[options]: Options<P>) {
  const items: Item<Operation<"get", P>>[] = [];
  let after: string | null | undefined;
  do {
    const response = await send("get", path, { ...options, query: { ...options?.query, after } });
    const page = parseJson(await response.text()) as { items: typeof items; next?: string | null };
    items.push(...page.items);
    after = page.next;
  } while (after);
  return items;
}

/** A stored file's text as it was saved, with the tag that `write` needs to replace it. */
async function read<P extends PathOf<"get">>(path: P, ...[options]: Options<P>) {
  const response = await send("get", path, options);
  return { text: await response.text(), etag: response.headers.get("etag") ?? "" };
}

async function bytes<P extends PathOf<"get">>(path: P, ...[options]: Options<P>) {
  return (await send("get", path, options)).blob();
}

/**
 * Saves a file over the revision tagged `etag` or, when that is null, only if it does not exist.
 * Anything else is refused with 412. Gives the new tag.
 */
async function write<P extends PathOf<"put">>(
  path: P,
  options: Params<P> & { content: string | Blob; etag: string | null; type?: string },
) {
  const headers = {
    "content-type": options.type ?? "application/json",
    ...(options.etag === null ? { "if-none-match": "*" } : { "if-match": options.etag }),
  };
  const response = await send("put", path, { ...options, headers }, options.content);
  return response.headers.get("etag") ?? "";
}

export const api = {
  get: verb("get"),
  put: verb("put"),
  post: verb("post"),
  delete: verb("delete"),
  all,
  read,
  bytes,
  write,
};
