// Real conversations on a server: replayed, counted and kept as tests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { account, AGENT, startProvider, startWorkspace, talk } from "../edge/workspace.js";
import { workspace } from "../support/cli.js";
import { eventually } from "../support/server.js";
import { counted, RING, startModel } from "./support.js";

const PIN = "tulipán9041";
const ACCOUNTS = 9;
const PARKED = ["mudanza", "portabilidad", "reembolso", "garantia"];
let provider, server;
const conversations = {};

async function replay(body) {
  let page = {};
  do {
    const { next: after, report } = page;
    page = await server.call("POST", "/v1/replay", { ...body, limit: 4, after, report });
  } while (page.next);
  return page;
}

const figures = (flow, query = "") => server.call("GET", `/v1/flows/${flow}/figures${query}`);

/** Of copies of a flow, so that their figures are apart: three are set aside, and staff take the last. */
async function endRunsFromOutside() {
  const flows = PARKED.map((id) => ({ ...account(), id, when: id, examples: [id] }));
  await server.install({ flows, agents: [{ ...AGENT, id: "many", flows: PARKED }] });
  for (const id of PARKED)
    conversations.parked = (await server.say("many", "parks", id)).conversation;
  await server.call("POST", `/v1/conversations/${conversations.parked}/take-over`);
}

before(async () => {
  provider = await startProvider();
  server = await startWorkspace(provider);
  const talks = {
    ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [n, ["no tengo internet", `3011122${n}`]])),
    unknown: ["no tengo internet", "40411222"],
    leaves: ["no tengo internet", "cancelar"],
    waits: ["no tengo internet"],
    detours: ["no tengo internet", "quiero pagar", "30999888", "30999888"],
    remembered: ["registrar titular", "30777666", "consultar cobertura"],
    human: ["reservar visita", "quiero hablar con una persona"],
    pin: ["cambiar clave", PIN],
    lost1: ["=¿Venden empanadas?"],
    lost2: ["=venden EMPANADAS"],
  };
  for (const [customer, messages] of Object.entries(talks)) {
    conversations[customer] = (await talk(server, customer, ...messages)).conversation;
  }
  await endRunsFromOutside();
  const trial = await server.say("isp", "trial", "quiero pagar", { test: true });
  conversations.trial = trial.conversation;
  await eventually(async () => {
    // A conversation's runs reach the lists together with its last entry.
    for (const { id, last } of (await server.call("GET", "/v1/conversations")).items) {
      assert.equal(last, (await server.call("GET", `/v1/conversations/${id}`)).last);
    }
    assert.equal((await replay({ flow: "account" })).report.runs, ACCOUNTS);
    assert.equal((await replay({ flow: "pin" })).report.runs, 1);
    assert.equal((await server.call("GET", "/v1/unmatched")).items[0].count, 2);
  });
});
after(() => Promise.all([server.stop(), provider.stop()]));

test("every stored run replays with no difference, and calls nothing", async () => {
  const requests = provider.requests.length;
  let runs = 0;
  for (const flow of AGENT.flows) {
    const { report, total } = await replay({ flow });
    assert.deepEqual([report.groups, report.runs], [[], total], flow);
    runs += total;
  }
  assert.deepEqual([runs, provider.requests.length], [ACCOUNTS + 5, requests]);
});

test("a planted change reports exactly the runs that it affects", async () => {
  const reworded = (await replay({ file: account("Todo bien.") })).report;
  const affected = [1, 2, 3, 4, 5, "detours"].map((customer) => conversations[customer]);
  assert.deepEqual(reworded.groups[0].runs.toSorted(), affected.toSorted());
  assert.partialDeepStrictEqual(reworded, {
    changed: 6,
    groups: [{ example: { node: "reply", after: { messages: [{ text: "Todo bien." }] } } }],
  });

  const file = account();
  file.nodes.middle.params.verbose = true;
  const { stopped, groups } = (await replay({ file })).report;
  assert.deepEqual([stopped, groups[0].example.change], [7, "unrecorded_call"]);
});

test("the command replays a file that is not saved", async (t) => {
  const { write, pipe } = workspace(t);
  write("draft.json", JSON.stringify(account("Todo bien.")));
  const env = { CAUCE_URL: server.url, CAUCE_API_KEY: server.key };
  const { status, stdout } = await pipe("", ["replay", "draft.json", "--strict"], env);
  assert.match(stdout, /6 runs at reply: other messages[^]*al día[^]*Todo bien/);
  assert.deepEqual([status, stdout.endsWith("6 of 9 runs would change.\n")], [1, true]);
});

test("no sensitive value leaves in a replay or a test", async () => {
  const file = await server.call("GET", "/v1/flows/pin");
  file.nodes.reply.template = "Anotá {{pin | upper}}.";
  const { report } = await replay({ file });
  const kept = await server.call("POST", `/v1/conversations/${conversations.pin}/tests`);
  assert.equal(report.groups[0].example.after.messages[0].text, "Anotá •••.");
  assert.doesNotMatch(JSON.stringify([report, kept]), /9041/);
  assert.deepEqual(kept.scenario.turns[1].expect.path, ["ask:obtained", "reply:next", "end"]);
});

test("a run that is waiting can be kept, from the test chat too", async () => {
  const keep = (who) => server.request("POST", `/v1/conversations/${conversations[who]}/tests`);
  assert.partialDeepStrictEqual((await keep("trial")).body.scenario, {
    flow: "pay",
    turns: [{ say: "quiero pagar", expect: { status: "waiting" } }],
  });
  assert.match((await keep("lost1")).body.detail, /no flow has run/);
});

test("a conversation becomes a test, which then guards publishing", async () => {
  const keep = (body) =>
    server.request("POST", `/v1/conversations/${conversations[1]}/tests`, { body });
  assert.equal((await keep({ id: "al día" })).body.scenario.turns[1].say, "30111221");
  assert.equal((await keep({ id: "al día" })).status, 409);
  assert.partialDeepStrictEqual(await server.call("POST", "/v1/test", { flow: "account" }), {
    tests: [{ id: "al día", failures: [] }],
    coverage: { taken: 4, total: 6, untaken: [{ node: "ask", output: "missing" }] },
  });

  await server.call("PUT", "/v1/flows/account", account("Todo bien."));
  const refused = await server.request("POST", "/v1/flows/account/publish");
  assert.deepEqual([refused.status, refused.body.code], [422, "tests_failed"]);
  const forced = await server.call("POST", "/v1/flows/account/publish", { ignoreTests: true });
  assert.equal(forced.version, 2);
  assert.equal((await replay({ flow: "account" })).report.runs, 0);
  assert.equal((await replay({ flow: "account", allVersions: true })).report.changed, 6);
});

test("runs are counted once, by version and period", async () => {
  const has = (...wanted) => counted(server, "/v1/flows/account/figures?version=1", ...wanted);
  await has("runs   9", "waiting ask  1", "left ask  1", "api_failure middle 404 1");
  await talk(server, "waits", "30555444");
  const found = await has("runs   9", "output middle ok 7", "escalated failed failed 1");
  assert.ok(!found.some((line) => line.startsWith("waiting")));
  assert.deepEqual((await figures("account", "?version=2")).totals, []);
  assert.deepEqual((await figures("account", "?to=2020-01-01")).totals, []);
  const csv = await server.request("GET", "/v1/flows/account/figures.csv");
  assert.match(csv.text, /^"day","version"[^]*"1","runs","","","9"\r\n/);
});

test("messages that no flow took are grouped, stay text, and go with their customer", async () => {
  const { text } = await server.request("GET", "/v1/unmatched.csv");
  assert.match(text, /^"'=venden EMPANADAS","2"\r$/m);
  assert.deepEqual((await server.call("GET", "/v1/unmatched?to=2020-01-01")).items, []);
  await server.call("DELETE", `/v1/conversations/${conversations.lost2}`);
  await eventually(async () => {
    const { items } = await server.call("GET", "/v1/unmatched");
    assert.partialDeepStrictEqual(items, [{ text: "=¿Venden empanadas?", count: 1 }]);
  });
});

test("the server explores, and its warnings know the whole workspace", async () => {
  const { scenarios, unreached } = await server.call("POST", "/v1/explore", { flow: "pay" });
  assert.deepEqual([unreached, scenarios[0].timeZone], [[], AGENT.timeZone]);
  const { problems, worstCase } = await server.call("POST", "/v1/check", { flow: "pay" });
  assert.partialDeepStrictEqual(problems, [
    { code: "unconfirmed_write" },
    { code: "remembered_write", example: { memory: { dni: "30111222" } } },
  ]);
  assert.deepEqual(worstCase, { turns: 4, messages: 4, modelCalls: 4 });
});

test("the command gives figures, and keeps a conversation", async (t) => {
  const env = { CAUCE_URL: server.url, CAUCE_API_KEY: server.key };
  const cauce = async (...args) => (await workspace(t).pipe("", args, env)).stdout;
  assert.match(await cauce("figures", "account", "--version", "1"), /"1","runs","","","9"\r\n/);
  const early = await cauce("figures", "account", "--to", "2020-01-01", "--json");
  assert.deepEqual(JSON.parse(early).totals, []);
  assert.match(await cauce("figures"), /empanadas/);
  assert.match(await cauce("keep", conversations[2], "--id", "kept"), /Saved the test "kept"/);
  assert.equal((await server.call("GET", "/v1/tests/kept")).turns[1].say, "30111222");
});

test("runs that were waiting when staff took over are counted as escalated", async () => {
  for (const flow of PARKED) {
    const found = await counted(server, `/v1/flows/${flow}/figures`, "escalated ask staff 1");
    assert.ok(!found.some((line) => line.startsWith("waiting")));
  }
});

test("a run is replayed in the locale, and with the handoff message, that it had", async () => {
  const changed = { locale: "en-US", timeZone: "Asia/Tokyo", handoffMessage: "One moment." };
  await server.install({ agents: [{ ...AGENT, ...changed }] });
  const { report } = await replay({ flow: "hurry" });
  assert.deepEqual([report.runs, report.changed], [1, 0]);
});

test("one conversation is replayed at once, from the command too", async (t) => {
  const { write, pipe } = workspace(t);
  write("draft.json", JSON.stringify(account("Otra cosa.")));
  const env = { CAUCE_URL: server.url, CAUCE_API_KEY: server.key };
  const args = ["replay", "draft.json", "--version", "1", "--conversation", conversations.detours];
  assert.match((await pipe("", args, env)).stdout, /1 of 1 run would change/);
});

test("a model's calls, tokens and cost are counted at the prices of their day", async (t) => {
  const model = await startModel("priced");
  t.after(() => model.stop());
  const flows = [{ ...account(), id: "priced" }];
  async function ask(customer, prices, more) {
    const agent = { ...AGENT, id: "paid", flows: ["priced"], model: { ...model.setting, prices } };
    await server.install({ ...more, agents: [agent] });
    await server.say("paid", customer, "se me cortó todo");
  }
  await ask("free", undefined, { flows });
  await ask("first", { input: 0.5, output: 2, cachedInput: 0.05 });
  await ask("second", { input: 1, output: 2 }, { flows: [{ ...account("Bien."), id: "priced" }] });
  await ask("third", { input: 1500, output: 0, currency: "ARS" });

  const path = "/v1/flows/priced/figures";
  const tokens = ["model_calls  small 4", "input_tokens  small 4000", "output_tokens  small 200"];
  await counted(server, path, ...tokens, "cost  USD 0.00152", "cost  ARS 1.5");
  await counted(server, `${path}?version=1`, "model_calls  small 2", "cost  USD 0.00042");
  assert.match((await server.request("GET", `${path}.csv`)).text, /"2","cost","","USD","0.0011"/);
  await assert.rejects(ask("fourth", { input: -1, output: 0 }), /`prices` go from 0/);
});

test("every part is a tool of the connector", async (t) => {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${server.key}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }),
  );
  t.after(() => client.close());
  async function use(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  }
  assert.equal((await use("explore_flow", { flow: "pay" })).unreached.length, 0);
  assert.equal((await use("test_flow", { flow: "account" })).coverage.taken, 4);
  const kept = await use("keep_as_test", { conversation: conversations.human });
  assert.equal(kept.scenario.flow, "hurry");
  assert.equal((await use("replay_flow", { flow: "pin" })).report.runs, 1);
  const { problems } = await use("check_flow", { flow: "pay", examplesAt: "middle" });
  assert.deepEqual(
    problems.map(({ example }) => example.flow),
    ["pay", "pay"],
  );
  assert.ok((await use("get_figures", { flow: "pin" })).totals.length > 0);
  assert.ok((await use("list_unmatched", {})).items.length > 0);
  const bot = JSON.parse(readFileSync(new URL("../cases/typebot.json", import.meta.url), "utf8"));
  assert.equal((await use("import_typebot", { export: bot })).unconverted.length, 3);

  await server.install({ agents: [{ ...AGENT, ...RING, id: "ring", flows: [] }] });
  const [ring] = (await use("check_agent", { agent: "ring" })).problems;
  assert.deepEqual([ring.code, ring.transitions], ["transition_ring", ["there", "back"]]);
  const { record } = await use("simulate_call", { agent: "ring", ...ring.example });
  assert.equal(record.nodes.filter(({ transition }) => transition).length, 10);
});

test("closing the server replays every run of every version", async () => {
  assert.equal(await server.stop(), ACCOUNTS + 5 + PARKED.length + 4);
});
