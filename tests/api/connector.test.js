// MCP and its OAuth, with the official client.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { eventually, startMock, startServer } from "../support/server.js";
import {
  PASSWORD,
  agent,
  assertRefused,
  client,
  cookieOf,
  join,
  keyOf,
  saying,
  setUp,
  texts,
} from "./support.js";

const server = await startServer();
const billing = await startMock(() => ({ body: { debt: 1500.5 } }));
after(() => Promise.all([server.stop(), billing.stop()]));

const MCP = new URL("/mcp", server.url);
const CALLBACK = "http://127.0.0.1/callback";
const owner = await setUp(server);
await server.install({
  tools: { get_customer: { kind: "http", url: `${billing.url}/customers/{{dni}}` } },
});

const open = (url, headers) => fetch(url, { redirect: "manual", headers });
const post = (url, form, headers) =>
  fetch(url, { method: "POST", redirect: "manual", body: new URLSearchParams(form), headers });

/** What a person does in the browser: signs in, then ticks `scopes` and allows. Gives the callback's query. */
async function approve(url, scopes = ["read", "write", "publish", "conversations"]) {
  assert.match(await (await open(url)).text(), /Sign in/);
  const headers = { cookie: cookieOf(await post(url, { email: owner.email, password: PASSWORD })) };
  assert.match(await (await open(url, headers)).text(), /Access goes to <strong>127.0.0.1/);
  return consent(url, headers, {
    decision: "allow",
    ...Object.fromEntries(scopes.map((scope) => [scope, "on"])),
  });
}

async function consent(url, headers, form = { decision: "allow", read: "on" }) {
  const response = await post(url, { workspace: "main", ...form }, headers);
  return new URL(response.headers.get("location")).searchParams;
}

function authProvider() {
  const kept = {};
  const keep = (name) => (value) => void (kept[name] = value);
  return {
    kept,
    redirectUrl: CALLBACK,
    clientMetadata: {
      client_name: "Claude",
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("url"),
  };
}

async function connect(transport, mode = "auto") {
  const mcp = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await mcp.connect(transport);
  const attempt = async (name, given) => {
    const { isError, content } = await mcp.callTool({ name, arguments: given });
    return { isError, body: content[0].text === "Done." ? undefined : JSON.parse(content[0].text) };
  };
  const use = async (name, given = {}) => {
    const { isError, body } = await attempt(name, given);
    assert.ok(!isError, JSON.stringify(body));
    return body;
  };
  return { attempt, use, tools: (await mcp.listTools()).tools };
}

const withKey = (key) =>
  connect(
    new StreamableHTTPClientTransport(MCP, {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  );

for (const [id, mode] of Object.entries({
  legacy: "legacy",
  auto: "auto",
  pinned: { pin: "2026-07-28" },
})) {
  test(`a ${id} client signs in, then writes, fixes, simulates and publishes a flow that serves`, async () => {
    await server.call("PUT", `/v1/agents/${id}`, agent(id));
    const provider = authProvider();
    const transport = () => new StreamableHTTPClientTransport(MCP, { authProvider: provider });
    const refused = transport();
    await assert.rejects(connect(refused, mode), UnauthorizedError);
    await refused.finishAuth(await approve(provider.kept.url));
    const { use, attempt, tools } = await connect(transport(), mode);

    // The flow is the example in the tool's own description, with one output left out.
    const guide = tools.find(({ name }) => name === "save_flow").description;
    const file = { ...JSON.parse(/```json(.*?)```/s.exec(guide)[1]), id };
    delete file.nodes.lookup.error;
    assert.deepEqual((await use("list_tools")).items[0].params, ["dni"]);
    const saved = await use("save_flow", { flow: id, file });
    assert.partialDeepStrictEqual(saved.problems, [{ code: "unconnected_output", node: "lookup" }]);
    assert.equal((await attempt("publish_flow", { flow: id })).body.status, 422);

    const patch = { nodes: { lookup: { error: "help" } } };
    const { etag, problems } = await use("edit_flow", { flow: id, etag: saved.etag, patch });
    assert.deepEqual(
      problems.map(({ code }) => code),
      ["unverified_customer"],
    );
    const scenario = {
      mocks: { get_customer: [{ status: 200, body: { debt: 0 } }] },
      turns: [{ say: "cuánto debo" }, { say: "30111222" }],
    };
    assert.deepEqual(texts((await use("simulate_flow", { flow: id, scenario })).turns[1]), [
      "Estás al día.",
    ]);
    await use("link_flow", { agent: id, flow: id });
    assert.equal((await server.say(id, "early", "cuánto debo")).status, "answered");

    assert.equal((await use("publish_flow", { flow: id, etag })).version, 1);
    await eventually(async () => {
      const turn = await server.say(id, crypto.randomUUID(), "cuánto debo, dni 30111222");
      assert.deepEqual(texts(turn), ["Debés $1.500,50."]);
    });
    assert.equal(
      (await server.call("GET", `/v1/flows?id=${id}`)).items[0].updatedBy,
      "Owner (Claude)",
    );
  });
}

test("the manual names every tool, and none of them backs up or restores", async () => {
  const names = (await withKey(server.key)).tools.map(({ name }) => name);
  const manual = readFileSync(new URL("../../docs/connector.md", import.meta.url), "utf8");
  const isWrong = (name) => !manual.includes(`\`${name}\``) || name.includes("backup");
  assert.deepEqual(names.filter(isWrong), []);
});

test("the guide to flows names every filter, and its way to list items works", async () => {
  const { use, tools } = await withKey(server.key);
  const guide = tools.find(({ name }) => name === "save_flow").description;
  const manual = readFileSync(new URL("../../docs/templates.md", import.meta.url), "utf8");
  const usages = /## Filters.*?## /s
    .exec(manual)[0]
    .match(/^\| .*? \|/gm)
    .join();
  const filters = new Set(usages.match(/(?<=[ ,]`)\w+/g));
  assert.ok(filters.has("each") && filters.has("default"));
  for (const name of filters) assert.match(guide, new RegExp(`\`${name}[:\`]`));

  const template = JSON.parse(/^`(".*")`$/m.exec(guide)[1]);
  const file = { ...saying("listing", template), variables: { customer: { type: "object" } } };
  const invoices = [10, 11].map((day) => ({ due: `2027-03-${day}`, amount: 1500.5 }));
  const scenario = { locale: "es-AR", variables: { customer: { invoices } }, turns: [{}] };
  assert.deepEqual(texts((await use("simulate_flow", { file, scenario })).turns[0]), [
    "10/03: $1.500,50\n11/03: $1.500,50",
  ]);
});

test("a model cannot replace a draft that it has not read, or that has changed since", async () => {
  const { use, attempt } = await withKey(server.key);
  await server.call("PUT", "/v1/flows/shared", saying("shared", "uno"));
  const { etag, file } = await use("get_flow", { flow: "shared" });
  assert.equal((await attempt("save_flow", { flow: "shared", file })).body.code, "stale");
  await server.call("PUT", "/v1/flows/shared", saying("shared", "dos"));
  assert.equal((await attempt("save_flow", { flow: "shared", file, etag })).body.code, "stale");
  assert.deepEqual(await server.call("GET", "/v1/flows/shared"), saying("shared", "dos"));
});

test("a viewer is offered only tools that read, and is refused the others", async () => {
  const { key } = await keyOf(server, await join(server, "viewer"), ["read", "write", "publish"]);
  const { tools, attempt } = await withKey(key);
  assert.ok(tools.length > 5 && tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.equal((await attempt("publish_flow", { flow: "shared" })).body.status, 403);
});

const VERIFIER = "v".repeat(43);

async function authorizeUrl(query) {
  const registration = { client_name: "<b>Claude</b>", redirect_uris: [CALLBACK] };
  const { client_id } = await client(server, {}).call("POST", "/oauth/register", registration);
  const code_challenge = createHash("sha256").update(VERIFIER).digest("base64url");
  const asked = {
    response_type: "code",
    client_id,
    redirect_uri: CALLBACK,
    code_challenge_method: "S256",
  };
  const url = `${server.url}/oauth/authorize?${new URLSearchParams({ ...asked, code_challenge, ...query })}`;
  return { url, client_id };
}

async function grant(query) {
  const { url, client_id } = await authorizeUrl(query);
  const code = (await consent(url, owner.headers)).get("code");
  const token = async (form) =>
    (await post(`${server.url}/oauth/token`, { client_id, ...form })).json();
  return {
    redeem: (code_verifier = VERIFIER) =>
      token({ grant_type: "authorization_code", code, code_verifier, redirect_uri: CALLBACK }),
    refresh: ({ refresh_token }) => token({ grant_type: "refresh_token", refresh_token }),
  };
}

const ping = async ({ access_token }) =>
  (
    await client(server, { key: access_token }).request("POST", "/mcp", {
      jsonrpc: "2.0",
      id: 1,
      method: "ping",
    })
  ).status;

test("a code needs its verifier and works once: a second use revokes the grant", async () => {
  const { redeem } = await grant();
  assert.equal((await redeem("w".repeat(43))).error, "invalid_grant");
  const tokens = await redeem();
  assert.deepEqual([tokens.scope, await ping(tokens)], ["read", 200]);
  assert.equal((await redeem()).error, "invalid_grant");
  assert.equal(await ping(tokens), 401);
});

test("tokens rotate, work only at /mcp, and end when the connector is revoked", async () => {
  const { redeem, refresh } = await grant();
  const first = await redeem();
  const second = await refresh(first);
  assert.deepEqual([await ping(first), await ping(second)], [401, 200]);
  assert.equal((await refresh(first)).error, "invalid_grant");
  assertRefused(await server.request("GET", "/v1/flows", { key: second.access_token }), 401);

  const { items } = await owner.call("GET", "/v1/keys");
  for (const { id } of items.filter(({ connector }) => connector))
    await owner.call("DELETE", `/v1/keys/${id}`);
  assert.deepEqual([await ping(second), (await refresh(second)).error], [401, "invalid_grant"]);
});

test("consent shows the client's name as text, and gives no code when it should not", async () => {
  const { url } = await authorizeUrl({ state: "kept" });
  assert.match(await (await open(url, owner.headers)).text(), /&lt;b&gt;Claude/);
  const denied = await consent(url, owner.headers, { decision: "deny", read: "on" });
  assert.deepEqual(Object.fromEntries(denied), {
    error: "access_denied",
    state: "kept",
    iss: server.url,
  });

  const crossSite = { ...owner.headers, "sec-fetch-site": "cross-site" };
  assert.equal(
    (await post(url, { workspace: "main", decision: "allow", read: "on" }, crossSite)).status,
    403,
  );
  const unlisted = await authorizeUrl({ redirect_uri: "https://elsewhere.example/callback" });
  assert.equal((await open(unlisted.url, owner.headers)).status, 400);
  const plain = await authorizeUrl({ code_challenge_method: "plain" });
  assert.equal((await consent(plain.url, owner.headers)).get("error"), "invalid_request");
});

test("a client can be known by a document at its own address", async (context) => {
  const site = await startMock(() => ({
    body: { client_id: `${site.url}/client`, client_name: "Claude", redirect_uris: [CALLBACK] },
  }));
  context.after(site.stop);
  const named = (path) => authorizeUrl({ client_id: site.url + path });
  assert.ok((await consent((await named("/client")).url, owner.headers)).get("code"));
  assert.equal((await open((await named("/impostor")).url, owner.headers)).status, 400);
});
