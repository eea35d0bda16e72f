import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually, startMock, startServer } from "../support/server.js";
import {
  agent,
  assertRefused,
  calling,
  client,
  flow,
  newWorkspace,
  saying,
  texts,
} from "./support.js";

const server = await startServer();
after(() => server.stop());
const { request, call } = client(server, { key: server.key });

const TOOL = { kind: "http", url: "https://api.example.com/customers" };
const summary = async (id) => (await call("GET", `/v1/flows?id=${id}`)).items[0];

let customers = 0;
const served = (expected) =>
  eventually(async () => {
    const turn = await server.say("shop", `customer-${customers++}`, "quiero pagar");
    assert.deepEqual(turn.status === "ended" ? texts(turn) : [], expected);
  });

test("a draft comes back byte for byte, with a mark, CRLF and a long number", async () => {
  const file = flow("exact", {
    first: { type: "action", tool: "t", params: { id: 0 }, ok: "done", error: "done" },
  });
  const text = JSON.stringify(file, null, "\t").replace('"id": 0', '"id": 2850590940090418135201');
  const bytes = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`);
  await call("PUT", "/v1/flows/exact", bytes);
  const response = await fetch(`${server.url}/v1/flows/exact`, {
    headers: { authorization: `Bearer ${server.key}` },
  });
  assert.deepEqual(Buffer.from(await response.arrayBuffer()), bytes);

  await call("PATCH", "/v1/flows/exact", { patch: { name: "Exacto", examples: null } });
  const patched = await request("GET", "/v1/flows/exact");
  assert.match(patched.text, /2850590940090418135201/);
  assert.deepEqual([patched.body.name, patched.body.examples], ["Exacto", undefined]);
});

test("a file that cannot be read is refused where it is wrong, and changes nothing", async () => {
  const { etag } = await call("PUT", "/v1/flows/kept", saying("kept", "Hola"));
  const misspelt = JSON.stringify(saying("kept", "Hola"), null, 1).replace("template", "templat");
  const refused = await request("PUT", "/v1/flows/kept", misspelt);
  assertRefused(refused, 400, /templat/);
  assert.match(refused.body.suggestion, /template/);
  assert.match(misspelt.split("\n")[refused.body.line - 1], /templat/);

  assertRefused(await request("PUT", "/v1/flows/kept", saying("other", "Hola")), 400, /`other`/);
  assertRefused(
    await request("PUT", "/v1/flows/kept", Buffer.from('{"name": "a\xf1o"}', "latin1")),
    400,
    /UTF-8/,
  );
  assertRefused(await request("PUT", "/v1/flows/kept", saying("kept", "x".repeat(1_500_000))), 413);
  assertRefused(await request("PATCH", "/v1/flows/kept", { patch: { nodes: 7 } }), 400);
  assertRefused(await request("PUT", "/v1/flows/a%2Fb", saying("a/b", "Hola")), 400, /letters/);
  assert.equal((await summary("kept")).etag, etag);
});

test("of several saves over one revision, one wins and the rest are told who", async () => {
  const first = await request("PUT", "/v1/flows/raced", saying("raced", "0"));
  const seen = { "if-match": first.headers.get("etag") };
  const saves = await Promise.all(
    [..."1234"].map((n) => request("PUT", "/v1/flows/raced", saying("raced", n), seen)),
  );
  assert.deepEqual(saves.map(({ status }) => status).sort(), [200, 412, 412, 412]);

  assertRefused(
    await request("POST", "/v1/flows/raced/publish", {}, seen),
    412,
    /changed by CAUCE_API_KEY/,
  );
  assertRefused(await request("PATCH", "/v1/flows/raced", { patch: {} }, seen), 412);
  assertRefused(await request("DELETE", "/v1/flows/raced", undefined, seen), 412);
  assertRefused(
    await request("PUT", "/v1/flows/raced", saying("raced", "5"), { "if-none-match": "*" }),
    412,
  );

  const weakened = { "if-match": `W/${(await summary("raced")).etag}` };
  assert.equal((await request("DELETE", "/v1/flows/raced", undefined, weakened)).status, 204);
  assertRefused(
    await request("PUT", "/v1/flows/raced", saying("raced", "6"), weakened),
    412,
    /deleted/,
  );
});

test("a draft with errors is saved, but publishing it gives every problem and no version", async () => {
  const broken = flow("broken", { first: { type: "action", tool: "absent", ok: "done" } });
  const saved = await call("PUT", "/v1/flows/broken", broken);
  const refused = await request("POST", "/v1/flows/broken/publish");
  assertRefused(refused, 422);
  assert.deepEqual(refused.body.problems.map(({ code }) => code).sort(), [
    "unconnected_output",
    "unknown_tool",
  ]);
  assert.deepEqual(saved.problems, refused.body.problems);
  assert.deepEqual((await call("POST", "/v1/check", { flow: "broken" })).problems, saved.problems);
  assert.deepEqual((await call("GET", "/v1/flows/broken/versions")).items, []);
});

test("customers meet what is published and linked, through rollback, unpublishing and deletion", async () => {
  await call("PUT", "/v1/agents/shop", agent("shop"));
  await call("PUT", "/v1/flows/pay", saying("pay", "uno"));
  assert.equal((await call("POST", "/v1/flows/pay/publish", { note: "First" })).version, 1);
  await served([]);
  await call("PUT", "/v1/agents/shop/flows/pay");
  await served(["uno"]);

  await call("PATCH", "/v1/flows/pay", { patch: { layout: { start: [0, 0] } } });
  assert.partialDeepStrictEqual(await summary("pay"), {
    version: 1,
    changed: false,
    agents: ["shop"],
  });
  await call("PUT", "/v1/flows/pay", saying("pay", "dos"));
  assert.equal((await summary("pay")).changed, true);
  await served(["uno"]);
  await call("POST", "/v1/flows/pay/publish");
  await served(["dos"]);

  await call("POST", "/v1/flows/pay/rollback", { version: 1 });
  await served(["uno"]);
  const newest = await call("GET", "/v1/flows/pay/versions?limit=1");
  const oldest = await call("GET", `/v1/flows/pay/versions?limit=1&after=${newest.next}`);
  assert.partialDeepStrictEqual(newest.items, [{ version: 2, live: false }]);
  assert.partialDeepStrictEqual(oldest, {
    items: [{ version: 1, live: true, note: "First" }],
    next: null,
  });
  assert.deepEqual(
    await call("GET", "/v1/flows/pay/versions/2"),
    await call("GET", "/v1/flows/pay"),
  );
  assertRefused(await request("POST", "/v1/flows/pay/rollback", { version: 9 }), 404);

  await call("POST", "/v1/flows/pay/unpublish");
  await served([]);
  assert.equal((await call("POST", "/v1/flows/pay/publish")).version, 3);
  await served(["dos"]);
  await call("DELETE", "/v1/flows/pay");
  await served([]);
  assert.deepEqual((await call("GET", "/v1/agents/shop")).flows, []);
});

test("a waiting run finishes on its version after its flow is deleted and the server restarted", async () => {
  const last = { type: "reply", template: "Gracias", next: "done" };
  const waits = flow("waits", {
    first: { type: "reply", template: "¿Seguimos?", next: "last" },
    last,
  });
  await server.install({ flows: [waits], agents: [agent("desk", { flows: ["waits"] })] });
  assert.equal((await server.say("desk", "ana", "quiero pagar")).status, "waiting");
  await call("DELETE", "/v1/flows/waits");
  await server.install({ flows: [saying("waits", "Otro")] });
  await server.restart();
  assert.deepEqual(texts(await server.say("desk", "ana", "dale")), ["Gracias"]);
});

test("what a published flow needs cannot be taken from under it", async () => {
  const parent = flow("parent", { first: { type: "subflow", flow: "child", next: "done" } });
  await server.install({ tools: { needed: TOOL }, flows: [calling("child", "needed"), parent] });
  assertRefused(await request("DELETE", "/v1/tools/needed"), 409, /flow `child`/);
  assertRefused(await request("POST", "/v1/flows/child/unpublish"), 409, /flow `parent`/);
  assertRefused(await request("DELETE", "/v1/flows/child"), 409, /flow `parent`/);

  await call(
    "PUT",
    "/v1/flows/child",
    flow("child", { first: { type: "subflow", flow: "parent", next: "done" } }),
  );
  assertRefused(await request("POST", "/v1/flows/child/publish"), 422);

  await server.install({ flows: [saying("child", "Sin herramienta")] });
  await call("DELETE", "/v1/tools/needed");
  assertRefused(await request("POST", "/v1/flows/child/rollback", { version: 1 }), 422, /needed/);
});

test("importing into another workspace names the tools it lacks, and replaces nothing", async () => {
  await server.install({ tools: { billing: TOOL }, flows: [calling("moved", "billing")] });
  const exported = (await request("GET", "/v1/flows/moved")).text;
  const other = await newWorkspace(server);
  const imported = await other.call("POST", "/v1/flows/import", exported);
  assert.deepEqual([imported.id, imported.missing], ["moved", [{ kind: "tool", id: "billing" }]]);
  assertRefused(await other.request("POST", "/v1/flows/import", exported), 409, /\?id=/);
  await other.call("POST", "/v1/flows/import?id=copy", exported);
  assert.deepEqual(await other.call("GET", "/v1/flows/copy"), calling("copy", "billing"));
});

test("a simulation runs an unsaved file on mocks, with the workspace's published subflows", async () => {
  const file = flow("unsaved", {
    first: { type: "action", tool: "billing", ok: "sub", error: "done" },
    sub: { type: "subflow", flow: "child", next: "done" },
  });
  const scenario = { mocks: { billing: [{ status: 200, body: {} }] }, turns: [{ say: "hola" }] };
  const { turns } = await call("POST", "/v1/simulate", { file, scenario });
  assert.deepEqual([texts(turns[0]), turns[0].status], [["Sin herramienta"], "ended"]);
  assertRefused(await request("POST", "/v1/simulate", { scenario }), 400, /`flow` or `file`/);
});

test("an agent's model reads a simulation once, and its readings repeat it with no model", async (context) => {
  const reading = {
    flow: "greet",
    values: [{ name: "nombre", value: "Ana" }],
    act: "answer",
    also: "",
    tie: "",
  };
  const message = { role: "assistant", content: JSON.stringify(reading) };
  const provider = await startMock(() => ({
    body: { choices: [{ message, finish_reason: "stop" }] },
  }));
  context.after(provider.stop);
  const model = {
    provider: "openai",
    name: "small",
    baseUrl: provider.url,
    apiKey: "{{secrets.MODEL}}",
  };
  await server.install({
    secrets: { MODEL: "sk-model-key" },
    agents: [agent("clever", { model })],
  });

  const nodes = {
    first: {
      type: "collect",
      variable: "nombre",
      prompt: "¿Tu nombre?",
      obtained: "hello",
      missing: "done",
    },
    hello: { type: "reply", template: "Hola {{nombre}}", next: "done" },
  };
  const file = flow("greet", nodes, { variables: { nombre: { type: "text" } } });
  const simulate = (turn, more) =>
    request("POST", "/v1/simulate", { file, scenario: { turns: [turn] }, ...more });
  const say = "buenas, les habla Ana por un pago";
  const { body } = await simulate({ say }, { agent: "clever" });
  assert.deepEqual(texts(body.turns[0]), ["Hola Ana"]);
  const again = await simulate({ say, reading: body.readings[0] }, { agent: "clever" });
  assert.deepEqual(again.body.turns, body.turns);
  assert.deepEqual(
    provider.requests.map(({ headers }) => headers.authorization),
    ["Bearer sk-model-key"],
  );
  assertRefused(await simulate({ say }, { agent: "shop" }), 409, /no model/);
});

test("a list comes in pages that miss nothing", async () => {
  const ids = (page) => page.items.map(({ id }) => id);
  const paged = [];
  for (let after = ""; after !== null;) {
    const page = await call("GET", `/v1/flows?limit=3&after=${after}`);
    assert.ok(page.items.length <= 3);
    paged.push(...ids(page));
    after = page.next;
  }
  assert.ok(paged.length > 3);
  assert.deepEqual(paged, ids(await call("GET", "/v1/flows")));
});
