// Generated from the table of operations, so a new route is tested without anyone remembering to.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually, startServer } from "../support/server.js";
import {
  ALL_SCOPES,
  agent,
  assertRefused,
  client,
  join,
  keyOf,
  newWorkspace,
  saying,
} from "./support.js";

const server = await startServer();
after(() => server.stop());

// Everything in the first workspace has this id, and holds this word.
const [ID, PRIVATE] = ["ours", "confidencial"];
await server.install({
  secrets: { [ID]: PRIVATE },
  tools: { [ID]: { kind: "dataset", dataset: ID, description: PRIVATE } },
  flows: [{ ...saying(ID, PRIVATE), name: PRIVATE }],
  agents: [agent(ID, { name: PRIVATE, flows: [ID] })],
});
for (const kind of ["skills", "knowledge", "datasets"])
  await server.call("PUT", `/v1/${kind}/${ID}`, `${PRIVATE}\nuno`);
await server.call("PUT", `/v1/channels/${ID}`, { format: 1, agent: ID, service: { kind: "web" } });
await server.call("PUT", `/v1/tests/${ID}`, { flow: ID, turns: [{ say: PRIVATE }] });
const { conversation, ticket } = await server.say(
  ID,
  ID,
  `quiero hablar con una persona, es ${PRIVATE}`,
);
await server.call("PUT", `/v1/channels/api/customers/${ID}/memory`, { note: PRIVATE });
await eventually(async () =>
  assert.equal((await server.call("GET", "/v1/tickets")).items.length, 1),
);

const viewer = await join(server, "viewer", `${PRIVATE}@example.com`);
await server.call("PUT", `/v1/agents/${ID}/shares/${viewer.id}`, { access: "read" });
const unshared = await join(server, "editor");
const stranger = await newWorkspace(server);
const keysWithout = {};
for (const scope of ALL_SCOPES) {
  const others = ALL_SCOPES.filter((other) => other !== scope);
  keysWithout[scope] = await keyOf(server, server, others);
}

const document = await server.call("GET", "/v1/openapi.json");
const operations = Object.entries(document.paths).flatMap(([template, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    template,
    method: method.toUpperCase(),
  })),
);
const guarded = operations.filter((operation) => operation["x-permission"] !== "public");
const PARAMS = { member: viewer.id, conversation, ticket, version: 1, part: 0 };

function pathOf({ template, parameters }) {
  const path = template.replace("{channel}/customers", "api/customers");
  const query = parameters
    .filter((it) => it.in === "query" && it.required)
    .map(({ name }) => `${name}=${ID}`);
  return `${path.replace(/\{(\w+)\}/g, (_, name) => PARAMS[name] ?? ID)}?${query.join("&")}`;
}
const attempt = (caller, operation) =>
  caller.request(operation.method, pathOf(operation), operation.requestBody && {});

/** All that can be read in the first workspace. */
async function everything() {
  const owner = client(server, { key: server.key });
  const readings = guarded.filter((it) => it.method === "GET" && it["x-permission"] !== "server");
  return Promise.all(readings.map(async (operation) => (await attempt(owner, operation)).text));
}
const untouched = await everything();

// Checking and simulating take a body but change nothing; keys and passwords are one's own.
const HARMLESS = ["read", "read_agent", "read_conversations", "member", "account"];

for (const operation of guarded) {
  test(`${operation.method} ${operation.template} is guarded`, async () => {
    assertRefused(await attempt(client(server, {}), operation), 401);
    // Once there have been too many wrong keys, they are told to wait.
    const wrong = await attempt(client(server, { key: "cauce_main_0123" }), operation);
    assertRefused(wrong, wrong.headers.has("retry-after") ? 429 : 401);

    const { scope } = operation["x-needs"];
    if (scope) assertRefused(await attempt(keysWithout[scope], operation), 403, /scope/);

    const writes = operation.method !== "GET" && !HARMLESS.includes(operation["x-permission"]);
    if (writes) assertRefused(await attempt(viewer, operation), 403);

    if (operation["x-needs"].agent) {
      const { status, text } = await attempt(unshared, operation);
      assert.ok((writes ? status === 403 : status < 500) && !text.includes(PRIVATE), text);
    }

    const foreign = await attempt(stranger, operation);
    assert.ok(foreign.status < 500 && !foreign.text.includes(PRIVATE), foreign.text);
    const readsOurs = operation.method === "GET" && operation.template.includes("{");
    if (readsOurs && !foreign.body?.items)
      assertRefused(foreign, operation["x-permission"] === "server" ? 403 : 404);
  });
}

test("none of those requests changed the first workspace", async () => {
  assert.ok(untouched.filter((text) => text.includes(PRIVATE)).length > 10);
  assert.deepEqual(await everything(), untouched);
});

test("nothing is replaced or deleted under a permission that only reads", () => {
  const reading = guarded.filter((operation) => operation["x-permission"].startsWith("read"));
  assert.deepEqual(
    reading.filter(({ method }) => !["GET", "POST"].includes(method)),
    [],
  );
});

test("every operation has a name of its own and a summary, and every schema it names exists", () => {
  assert.equal(new Set(operations.map(({ operationId }) => operationId)).size, operations.length);
  assert.deepEqual(
    operations.filter(({ summary }) => !summary),
    [],
  );
  for (const [, reference] of JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g)) {
    assert.ok(
      document.components.schemas[reference.replace("#/components/schemas/", "")],
      reference,
    );
  }
});

test("the reference page shows every operation", async () => {
  const { text } = await server.request("GET", "/v1/reference", { key: null });
  for (const { template } of operations) assert.ok(text.includes(template), template);
  assert.match(text.split('<h2 id="subagents">')[1].split("<h2")[0], /subagents.*transitions/s);
});

test("an unknown path or method says what there is", async () => {
  assertRefused(await server.request("GET", "/v1/flow"), 404, /v1\/reference/);
  const response = await server.request("DELETE", "/v1/flows");
  assertRefused(response, 405);
  assert.equal(response.headers.get("allow"), "GET");
});
