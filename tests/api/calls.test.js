// Subagents, transitions and calls' records.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Webhook } from "standardwebhooks";
import { inThePast } from "../support/patched.js";
import { eventually, startMock, startServer } from "../support/server.js";
import { agent, assertRefused, CALL, join, keyOf } from "./support.js";

const server = await startServer();
const outside = await startMock(({ url }) => {
  if (url !== "/model/chat/completions") return { body: { overdue: 2 } };
  return { body: { choices: [{ message: { content: "Dime." }, finish_reason: "stop" }] } };
});
after(() => Promise.all([server.stop(), outside.stop()]));

const HOOK = `whsec_${randomBytes(32).toString("base64")}`;
const headers = { authorization: "Bearer {{secrets.BILLING}}", "x-team": "plain-token" };
await server.install({
  secrets: { BILLING: "billing-key", SPEECH: "speech-key", MODEL: "model-key", HOOK },
  tools: { get_line: { kind: "http", url: `${outside.url}/lines/{{phone}}`, headers } },
});
const host = await keyOf(server, server, ["voice"]);
const asked = { type: "model", condition: "El llamante pregunta por una factura." };

/** An agent with a billing subagent, and a client for the paths under it. */
async function withBilling(id, voice, more) {
  const file = agent(id, {
    tools: ["get_line"],
    voice: { tts: { provider: "cartesia", apiKey: "{{secrets.SPEECH}}" }, ...voice },
    subagents: [{ id: "billing", name: "Facturación" }],
    transitions: [{ id: "bill", from: "main", to: "billing", trigger: asked }],
    ...more,
  });
  await server.install({ agents: [file] });
  const at = (path) => `/v1/agents/${id}${path}`;
  return {
    call: (method, path, body) => server.call(method, at(path), body),
    request: (method, path, body) => server.request(method, at(path), { body }),
    record: (call, more) => ({ ...CALL, id: call, agent: id, ...more }),
  };
}
const file = (record) => host.call("PUT", `/v1/calls/${record.id}`, record);

test("a subagent is a resource that lives in its agent's file", async () => {
  const own = await withBilling("resource");
  const tts = { provider: "elevenlabs" };
  const sales = await own.call("POST", "/subagents", { name: "Ventas España", tts, tools: [] });
  assert.deepEqual(
    [sales.id, sales.voiceProvider, sales.overrides],
    ["ventas-espana", "elevenlabs", ["tts", "tools"]],
  );
  const exit = await own.call("POST", "/transitions", {
    from: "billing",
    to: sales.id,
    trigger: asked,
  });
  assert.deepEqual([exit.fired, exit.changesVoiceProvider], [0, true]);

  const saved = await own.call("PUT", `/subagents/${sales.id}`, { ...sales, tts: undefined });
  assert.deepEqual([saved.voiceProvider, saved.overrides], ["cartesia", ["tools"]]);
  assert.equal((await own.call("GET", `/transitions/${exit.id}`)).changesVoiceProvider, false);
  assert.deepEqual((await own.call("GET", "")).subagents[1], {
    id: sales.id,
    name: sales.name,
    tools: [],
  });

  await own.call("DELETE", "/subagents/billing");
  assert.deepEqual((await own.call("GET", "/transitions")).items, []);
  assertRefused(await own.request("GET", "/subagents/billing"), 404);
});

test("what must not be saved is refused by either way in, and nothing changes", async () => {
  const own = await withBilling("refusals");
  const before = await own.call("GET", "");
  const check = { type: "entryCheck", status: 200 };
  for (const [path, body, cause] of [
    ["/subagents", { name: "facturacion" }, /two nodes have the name/],
    ["/subagents", { name: "SOPORTE" }, /two nodes have the name/],
    ["/subagents", { name: "Otra", language: "en" }, /`language` belongs to the whole call/],
    ["/subagents", { name: "Otra", tools: ["other"] }, /no tool `other`/],
    ["/subagents", [], /JSON object/],
    ["/transitions", { from: "main", to: "elsewhere", trigger: asked }, /not a node of this agent/],
    ["/transitions", { from: "billing", to: "main", trigger: check }, /needs an entry check/],
  ]) {
    assertRefused(await own.request("POST", path, body), 400, cause);
  }
  const subagents = Array.from({ length: 21 }, (_, n) => ({ id: `s${n}`, name: `S${n}` }));
  assertRefused(await own.request("PUT", "", { ...before, subagents }), 400, /20 subagents/);
  assertRefused(await own.request("POST", "/subagents", { id: "billing", name: "Otra" }), 409);
  assert.deepEqual(await own.call("GET", ""), before);
});

test("speech to speech keeps the subagents, and a number has one agent", async () => {
  const own = await withBilling("modes");
  await own.call("PUT", "/voice", { mode: "speechToSpeech", numbers: ["+541140000000"] });
  assert.equal((await own.call("GET", "/subagents")).items.length, 1);
  const other = await withBilling("other");
  assertRefused(
    await other.request("PUT", "/voice", { numbers: ["541140000000"] }),
    409,
    /`modes`/,
  );
  await own.call("DELETE", "");
  await other.call("PUT", "/voice", { numbers: ["+541140000000"] });
  const { items } = await server.call("GET", "/v1/numbers");
  assert.deepEqual(items, [{ number: "+541140000000", agent: "other" }]);
});

test("a deleted tool leaves subagents' lists, unless an entry check needs it", async () => {
  await server.install({ tools: { spare: { kind: "http", url: outside.url } } });
  const billing = { id: "billing", name: "Facturación", tools: ["spare"] };
  const subagents = [{ ...billing, entryCheck: { tool: "spare" } }];
  const own = await withBilling("pruned", {}, { tools: ["spare"], subagents });
  assertRefused(await server.request("DELETE", "/v1/tools/spare"), 409, /`entryCheck`/);
  await own.call("PUT", "/subagents/billing", billing);
  await server.call("DELETE", "/v1/tools/spare");
  assert.deepEqual((await own.call("GET", "/subagents/billing")).tools, []);
});

test("subagents and calls follow the agent's sharing", async () => {
  const own = await withBilling("shared");
  await file(own.record("shared-call"));
  const person = await join(server, "editor");
  const path = "/v1/agents/shared/subagents";
  assertRefused(await person.request("GET", path), 403);
  assertRefused(await person.request("GET", "/v1/calls/shared-call"), 404);
  await own.call("PUT", `/shares/${person.id}`, { access: "read" });
  await person.call("GET", path);
  await person.call("GET", "/v1/calls/shared-call");
  assertRefused(await person.request("POST", path, { name: "Otra" }), 403, /read-only/);
  await own.call("PUT", `/shares/${person.id}`, { access: "write" });
  await person.call("POST", path, { name: "Otra" });
  const tts = { baseUrl: "https://example.com", apiKey: "{{secrets.BILLING}}" };
  assertRefused(await person.request("POST", path, { name: "Tercera", tts }), 403, /administrator/);
});

test("a voice host gets speech and model keys only, and tools are called for it", async () => {
  const model = { provider: "openai", name: "m", apiKey: "{{secrets.MODEL}}" };
  const webhook = { url: `${outside.url}/private-hook`, secret: "{{secrets.HOOK}}" };
  const own = await withBilling("hosted", { webhook }, { model });
  const release = await host.request("GET", "/v1/voice/release");
  assert.deepEqual(release.body.secrets, { MODEL: "model-key", SPEECH: "speech-key" });
  assert.doesNotMatch(release.text, /plain-token|private-hook|127\.0\.0\.1/);
  const { tools } = release.body.bundles.find(({ agent }) => agent.id === "hosted");
  assert.equal(tools.get_line.params.phone.required, true);

  const known = { "if-none-match": release.headers.get("etag") };
  assert.equal((await host.request("GET", "/v1/voice/release", undefined, known)).status, 304);
  await own.call("DELETE", "/subagents/billing");
  assert.equal((await host.request("GET", "/v1/voice/release", undefined, known)).status, 200);

  const call = { tool: "get_line", params: { phone: "123" }, key: "c/1" };
  const answer = await host.call("POST", "/v1/voice/agents/hosted/tools", call);
  assert.deepEqual(answer, { status: 200, body: { overdue: 2 } });
  assert.equal(outside.requests.at(-1).headers.authorization, "Bearer billing-key");
});

test("a test call needs a host, and its ticket is good once", async () => {
  const own = await withBilling("tried");
  assertRefused(await own.request("POST", "/test-calls"), 409, /cauce-voice/);
  await host.call("GET", "/v1/voice/release?host=https://voice.example.com");
  const { ticket, ...rest } = await own.call("POST", "/test-calls");
  assert.deepEqual(rest, { host: "https://voice.example.com" });
  const redeem = () => host.call("POST", "/v1/voice/test-calls", { ticket });
  assert.deepEqual([await redeem(), await redeem()], [{ agent: "tried" }, { agent: null }]);
});

test("however often a record is sent, it is one call, count, ticket and webhook", async () => {
  const webhook = { url: `${outside.url}/hook`, secret: "{{secrets.HOOK}}" };
  const own = await withBilling("filed", { webhook });
  const record = own.record("first", { from: "+541155550001" });
  await Promise.all([file(record), file(record)]);
  await file({ ...record, durationMs: 1 });
  const { remembered, ...shown } = record;
  assert.deepEqual(await server.call("GET", "/v1/calls/first"), shown);
  assert.deepEqual(await host.call("GET", "/v1/voice/memory?phone=%2B541155550001"), remembered);
  const { items } = await server.call("GET", "/v1/calls?agent=filed");
  assert.deepEqual(
    items.map(({ id, nodes, durationMs, usage }) => [id, nodes.length, durationMs, usage]),
    [["first", 3, record.durationMs, record.usage]],
  );
  assert.equal((await own.call("GET", "/transitions/bill")).fired, 1);

  await file(own.record("second", { from: "+541155550001", escalation: undefined }));
  assert.equal((await own.call("GET", "/transitions/bill")).fired, 2);
  const hooks = () => outside.requests.filter(({ url }) => url === "/hook");
  await eventually(() => assert.equal(hooks().length, 2));
  const events = hooks().map(({ body, headers }) => new Webhook(HOOK).verify(body, headers));
  assert.deepEqual([events[0].type, events[0].data], ["call.ended", shown]);
  assert.equal(events[1].data.id, "second");

  const [ticket] = await eventually(async () => {
    const { items } = await server.call("GET", "/v1/tickets?agent=filed");
    assert.equal(items.length, 1);
    return items;
  });
  assert.deepEqual([ticket.channel, ticket.attached.call], ["phone", "first"]);
  const { text } = await server.request("GET", `/v1/tickets/${ticket.id}`);
  assert.match(text, /tengo una duda con la factura/);
  const reply = { body: { id: "r1", text: "¿Sigues ahí?" } };
  const refusal = await server.request("POST", `/v1/tickets/${ticket.id}/replies`, reply);
  assert.deepEqual([refusal.status, JSON.parse(refusal.text).code], [409, "phone_conversation"]);

  await own.call("DELETE", "/transitions/bill");
  const again = { id: "bill", from: "main", to: "billing", trigger: asked };
  assert.equal((await own.call("POST", "/transitions", again)).fired, 0);
});

test("a call's ticket names its flow and writes, and each of its runs is announced", async () => {
  const own = await withBilling("flowing");
  const webhooks = [
    { url: `${outside.url}/runs`, secret: "{{secrets.HOOK}}", events: ["run.finished"] },
  ];
  await server.call("PUT", "/v1/settings", { webhooks });
  const nodes = {
    start: { type: "start", next: "ask" },
    ask: { type: "collect", variable: "dni", prompt: "¿DNI?", obtained: "end", missing: "end" },
    end: { type: "end" },
  };
  const flow = {
    format: 1,
    id: "plan",
    when: "mi plan",
    variables: { dni: { type: "document" } },
    nodes,
  };
  await server.install({ flows: [flow], agents: [agent("traced", { flows: ["plan"] })] });
  const chat = { customer: "traced", test: true };
  const start = (id) =>
    server.call("POST", "/v1/agents/traced/runs", { ...chat, id, flow: "plan" });
  const turns = [
    await start("1"),
    await server.say("traced", "traced", "30111222", chat),
    await start("2"),
  ];
  const ended = { run: 1, flow: "plan", version: 1, status: "ended", turns: 2 };
  const flowTurns = turns.map(({ trace }, index) => {
    return { at_ms: index * 10_000, trace, finished: index === 1 ? [ended] : [] };
  });
  const writes = [{ flow: "plan", node: "pay", tool: "payment", status: null }];
  const escalation = { reason: "agent_handoff", flow: "plan", attached: {}, writes };
  await file(own.record("flowed", { from: "+541155550003", flowTurns, escalation }));

  const [ticket] = (await server.call("GET", "/v1/tickets?agent=flowing")).items;
  assert.deepEqual([ticket.flow, ticket.writes], ["plan", writes]);
  const runs = () => outside.requests.filter(({ url }) => url === "/runs");
  await eventually(() => assert.equal(runs().length, 2));
  const whose = {
    conversation: ticket.conversation,
    agent: "flowing",
    channel: "phone",
    customer: "+541155550003",
  };
  assert.deepEqual(
    runs().map(({ body }) => JSON.parse(body).data),
    [
      { ...whose, ...ended },
      { ...whose, ...ended, run: 2, status: "escalated", reason: "agent_handoff", turns: 1 },
    ],
  );
  await server.call("PUT", "/v1/settings", {});
});

test("the ids of counted calls are forgotten after 30 days, and the counts are not", async (t) => {
  const past = await startServer({ env: inThePast(31 * 24 * 3600 * 1000) });
  t.after(() => past.stop());
  const transitions = [{ id: "bill", from: "main", to: "billing", trigger: asked }];
  const subagents = [{ id: "billing", name: "Facturación" }];
  await past.install({ agents: [agent("isp", { subagents, transitions })] });
  await past.call("PUT", `/v1/calls/${CALL.id}`, CALL);
  await past.kill();
  const now = await startServer({ data: past.data, key: past.key });
  t.after(() => now.stop());
  await Promise.all([1, 2].map(() => now.call("PUT", `/v1/calls/${CALL.id}`, CALL)));
  assert.equal((await now.call("GET", "/v1/agents/isp/transitions/bill")).fired, 2);
});

test("a recording comes back whole or by range, and goes when its caller is erased", async () => {
  const own = await withBilling("recorded");
  const audio = randomBytes((1 << 20) + 500);
  for (const part of [0, 1]) {
    const path = `/v1/calls/taped/recording/${part}?agent=recorded&phone=%2B541155550002`;
    await host.call("PUT", path, audio.subarray(part << 20, (part + 1) << 20));
  }
  await file(own.record("taped", { from: "+541155550002", recording: { bytes: audio.length } }));
  const get = async (range) => {
    const headers = { authorization: `Bearer ${server.key}`, ...(range && { range }) };
    const response = await fetch(`${server.url}/v1/calls/taped/recording`, { headers });
    return [response.status, Buffer.from(await response.arrayBuffer())];
  };
  assert.deepEqual(await get(), [200, audio]);
  assert.deepEqual(await get("bytes=10-19"), [206, audio.subarray(10, 20)]);
  assert.deepEqual(await get("bytes=-100"), [206, audio.subarray(-100)]);
  assert.equal((await get("bytes=9999999-"))[0], 416);

  await server.call("DELETE", "/v1/channels/phone/customers/%2B541155550002");
  assert.equal((await get())[0], 404);
  assert.deepEqual((await server.call("GET", "/v1/calls?agent=recorded")).items, []);
});

test("callers who hide their number share nothing, and a bad record is refused", async () => {
  const own = await withBilling("hidden");
  await file(own.record("unknown", { from: "anonymous" }));
  assert.equal((await server.call("GET", "/v1/calls/unknown")).from, "anonymous");
  assert.deepEqual(await host.call("GET", "/v1/voice/memory?phone=anonymous"), {});
  for (const more of [{ id: "another" }, { format: 2 }, { startedAt: "today" }, { agent: "a/b" }]) {
    assertRefused(await host.request("PUT", "/v1/calls/bad", own.record("bad", more)), 400);
  }
  assert.equal((await own.call("GET", "/transitions/bill")).fired, 1);
});

test("an MCP client adds a subagent, simulates a call through it and reads a real one", async (t) => {
  const model = { provider: "openai", name: "m", baseUrl: `${outside.url}/model` };
  const own = await withBilling("assisted", {}, { model });
  await file(own.record("reviewed"));
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${server.key}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }),
  );
  t.after(() => client.close());
  async function use(name, more) {
    const { content, isError } = await client.callTool({ name, arguments: more });
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  }
  const agent = "assisted";
  const entryCheck = { tool: "get_line", params: { phone: "{{caller.phone}}" } };
  await use("save_subagent", { agent, subagent: "billing", name: "Facturación", entryCheck });
  await use("create_subagent", { agent, name: "Cobranzas", entryPhrase: "Habla cobranzas." });
  const trigger = { type: "entryCheck", status: 402 };
  await use("create_transition", { agent, from: "billing", to: "cobranzas", trigger });

  const sent = outside.requests.length;
  const mocks = { get_line: [{ status: 402 }] };
  const turns = [{ say: "mi factura", take: "bill" }];
  const { record, node } = await use("simulate_call", { agent, mocks, turns });
  assert.deepEqual([node, record.transcript.at(-1).text], ["cobranzas", "Habla cobranzas. Dime."]);
  assert.deepEqual(
    outside.requests.slice(sent).map(({ url }) => url),
    ["/model/chat/completions"],
  );
  const { items } = await use("list_transitions", { agent });
  assert.deepEqual(
    items.map(({ fired }) => fired),
    [1, 0],
  );
  assert.equal((await use("get_call", { call: "reviewed" })).nodes[1].name, "Facturación");
});
