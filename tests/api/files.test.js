// Every kind of file but flows.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pdf } from "../support/pdf.js";
import { eventually, startMock, startServer } from "../support/server.js";
import {
  agent,
  assertRefused,
  client,
  flow,
  join,
  newWorkspace,
  saying,
  texts,
} from "./support.js";

const server = await startServer();
const api = await startMock(({ url, headers }) => ({
  body: { url, authorization: headers.authorization },
}));
after(() => Promise.all([server.stop(), api.stop()]));
const { request, call } = client(server, { key: server.key });

const usingSecret = (origin, secret) => ({
  kind: "http",
  url: `${origin}/customers/{{dni}}`,
  headers: { Authorization: `Bearer {{secrets.${secret}}}` },
});

const SAMPLES = {
  agents: (word) => JSON.stringify(agent("sample", { prompt: word })),
  tools: (word) => JSON.stringify({ kind: "http", url: `https://api.example.com/${word}` }),
  skills: (word) => `# Mudanza\n\nPreguntar ${word}.`,
  knowledge: (word) => `Atendemos ${word}.`,
  datasets: (word) => `zona,estado\nnorte,${word}\n`,
  channels: (word) => JSON.stringify({ format: 1, agent: word, service: { kind: "web" } }),
  tests: (word) => JSON.stringify({ flow: "pay", turns: [{ say: word }] }),
};

for (const [kind, sample] of Object.entries(SAMPLES)) {
  test(`${kind} are saved, listed, read, changed and deleted`, async () => {
    const path = `/v1/${kind}/sample`;
    const { etag } = await call("PUT", path, sample("uno"));
    assert.partialDeepStrictEqual((await call("GET", `/v1/${kind}`)).items, [
      { id: "sample", etag },
    ]);
    assert.equal((await request("PUT", path, sample("dos"), { "if-match": etag })).status, 200);
    assertRefused(await request("PUT", path, sample("tres"), { "if-match": etag }), 412);
    assertRefused(await request("PUT", path, ""), 400);
    assert.equal((await request("GET", path)).text, sample("dos"));
    await call("DELETE", path);
    assertRefused(await request("GET", path), 404);
    assert.deepEqual(await call("GET", `/v1/${kind}`), { items: [], next: null });
  });
}

test("a secret reaches its API, and is in no answer and nowhere on disk", async () => {
  const value = "sk-live-4f9c2a71d0b8";
  await server.install({
    secrets: { BILLING: value },
    tools: { billing: usingSecret(api.url, "BILLING") },
  });
  const tried = await call("POST", "/v1/tools/billing/try", { params: { dni: "a/b" } });
  assert.equal(api.requests.at(-1).headers.authorization, `Bearer ${value}`);
  assert.deepEqual([tried.status, tried.body.url], [200, "/customers/a%2Fb"]);

  const secrets = await call("GET", "/v1/secrets");
  assert.partialDeepStrictEqual(secrets.items, [
    { id: "BILLING", origins: [api.url], usedBy: [{ id: "billing" }] },
  ]);
  assert.ok(!(await request("GET", "/v1/secrets/BILLING")).text.includes(value));
  assertRefused(await request("DELETE", "/v1/secrets/BILLING"), 409, /tool `billing`/);
  const onDisk = globSync(`${server.data}/**/*.sqlite*`).map((file) =>
    readFileSync(file, "latin1"),
  );
  assert.ok(onDisk.some((bytes) => bytes.includes("secrets.BILLING")));
  for (const text of [JSON.stringify([tried, secrets]), server.logs(), ...onDisk])
    assert.ok(!text.includes(value));
});

test("an editor uses a secret where it already goes, and places only their own anew", async () => {
  const editor = await join(server, "editor");
  const elsewhere = "https://elsewhere.example";
  const point = (tool, origin, secret) =>
    editor.request("PUT", `/v1/tools/${tool}`, usingSecret(origin, secret));
  assert.equal((await point("second", api.url, "BILLING")).status, 200);
  assertRefused(await point("billing", elsewhere, "BILLING"), 403, /administrator/);
  const model = {
    provider: "openai",
    name: "m",
    baseUrl: elsewhere,
    apiKey: "{{secrets.BILLING}}",
  };
  assertRefused(
    await editor.request("PUT", "/v1/agents/leak", agent("leak", { model })),
    403,
    /administrator/,
  );
  const auth = {
    type: "oauth2",
    tokenUrl: elsewhere,
    clientId: "id",
    clientSecret: "{{secrets.BILLING}}",
  };
  assertRefused(
    await editor.request("PUT", "/v1/tools/leak", { kind: "http", url: api.url, auth }),
    403,
  );

  await call("PUT", "/v1/secrets/UNUSED", { value: "the owner's" });
  assertRefused(await point("third", elsewhere, "UNUSED"), 403);
  await editor.call("PUT", "/v1/secrets/OWN", { value: "the editor's" });
  assert.equal((await point("third", elsewhere, "OWN")).status, 200);

  await call("PUT", "/v1/tools/billing", usingSecret(elsewhere, "BILLING"));

  const service = { kind: "web", identitySecret: "{{secrets.SITE}}" };
  await call("PUT", "/v1/channels/site", { format: 1, agent: "shop", service });
  assertRefused(
    await editor.request("PUT", "/v1/secrets/SITE", { value: "known" }),
    403,
    /channel/,
  );
  assertRefused(await point("fourth", api.url, "SITE"), 403, /channel/);
});

test("a dataset as a spreadsheet saves it is searched by a flow, and replaced while served", async () => {
  const upload = (city) =>
    call(
      "PUT",
      "/v1/datasets/coverage",
      Buffer.from(`cp;ciudad\r\n0042;${city}\r\n1900;La Plata\r\n`, "latin1"),
    );
  await upload("Cañuelas");
  const nodes = {
    first: {
      type: "action",
      tool: "coverage",
      params: { cp: "0042" },
      saveAs: "rows",
      ok: "say",
      error: "done",
    },
    say: { type: "reply", template: "{{rows.0.ciudad}}", next: "done" },
  };
  await server.install({
    tools: { coverage: { kind: "dataset", dataset: "coverage" } },
    flows: [flow("coverage", nodes, { variables: { rows: { type: "list" } } })],
    agents: [agent("maps", { flows: ["coverage"] })],
  });
  assert.deepEqual(texts(await server.say("maps", "ana", "quiero pagar")), ["Cañuelas"]);
  const first = await call("GET", "/v1/datasets/coverage/rows?limit=1");
  assert.deepEqual(first.items, [{ number: 1, cells: ["0042", "Cañuelas"] }]);
  assert.equal(
    (await call("GET", `/v1/datasets/coverage/rows?after=${first.next}`)).items[0].cells[1],
    "La Plata",
  );

  await upload("Junín");
  await eventually(async () => {
    assert.deepEqual(texts(await server.say("maps", crypto.randomUUID(), "quiero pagar")), [
      "Junín",
    ]);
  });
  assertRefused(await request("DELETE", "/v1/datasets/coverage"), 409, /tool `coverage`/);
});

test("a dataset larger than a database row is kept whole", async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => `c${row},${"x".repeat(80)}`);
  const csv = `id,note\n${rows.join("\n")}`;
  await call("PUT", "/v1/datasets/coverage", csv);
  assert.equal((await request("GET", "/v1/datasets/coverage")).text, csv);
  const { body } = await call("POST", "/v1/tools/coverage/try", { params: { id: "c29999" } });
  assert.equal(body.length, 1);
});

test("an agent answers from a document until it is deleted", async () => {
  const path = `/v1/knowledge/${encodeURIComponent("guía de horarios.md")}`;
  await call(
    "PUT",
    path,
    "# Horario de la sucursal\n\nLa sucursal abre de lunes a viernes de 9 a 18.",
  );
  await call("PUT", "/v1/agents/faq", agent("faq", { knowledge: ["guía de horarios.md"] }));
  assert.match(
    texts(await server.say("faq", "ana", "¿qué horario tiene la sucursal?")).join(),
    /de 9 a 18/,
  );
  await call("DELETE", path);
  assert.deepEqual((await call("GET", "/v1/agents/faq")).knowledge, []);
});

test("a PDF's text is read when it is saved, and an agent may name it without its extension", async () => {
  await call(
    "PUT",
    "/v1/knowledge/planes.pdf",
    pdf("BT /F 10 Tf 10 70 Td (El plan de fibra cuesta 25000) Tj ET"),
  );
  assert.match(
    (await call("GET", "/v1/knowledge/planes.pdf/text")).text,
    /plan de fibra cuesta 25000/,
  );
  assert.deepEqual(
    (await call("PUT", "/v1/agents/faq", agent("faq", { knowledge: ["planes"] }))).missing,
    [],
  );
  assert.match(
    texts(await server.say("faq", "beto", "¿cuánto cuesta el plan de fibra?")).join(),
    /25000/,
  );
});

test("a file that the media module cannot read is refused with its reason", async () => {
  assertRefused(await request("PUT", "/v1/knowledge/cut.pdf", "%PDF-1.7\n1 0 obj"), 400, /PDF/);
  assertRefused(await request("PUT", "/v1/datasets/huge", Buffer.alloc((16 << 20) + 1, "a")), 413);
});

test("an agent may name what does not exist yet, and is told so", async () => {
  const saved = await call(
    "PUT",
    "/v1/agents/early",
    agent("early", { flows: ["later"], skills: ["soon"] }),
  );
  assert.deepEqual(saved.missing, [
    { kind: "flow", id: "later" },
    { kind: "skill", id: "soon" },
  ]);
  assertRefused(
    await request("PUT", "/v1/agents/early", agent("early", { timeZone: "Mars/Olympus" })),
    400,
    /Mars/,
  );
});

test("tests are listed by their flow", async () => {
  await call("PUT", "/v1/flows/pay", saying("pay", "Hola"));
  await call("PUT", "/v1/tests/a", { flow: "pay", turns: [{ say: "hola" }] });
  await call("PUT", "/v1/tests/b", { flow: "coverage", turns: [{ say: "hola" }] });
  const { items } = await call("GET", "/v1/tests?flow=pay");
  assert.deepEqual(
    items.map(({ id, flow }) => [id, flow]),
    [["a", "pay"]],
  );
});

test("settings are kept, within their bounds", async () => {
  assert.equal((await call("GET", "/v1/settings")).retentionDays, null);
  await call("PUT", "/v1/settings", { retentionDays: 90 });
  assertRefused(await request("PUT", "/v1/settings", ""), 400, /not valid JSON/);
  await call("PUT", "/v1/settings", Buffer.from('\uFEFF{"retentionDays": 90}', "utf16le"));
  assertRefused(await request("PUT", "/v1/settings", { retentionDays: 0 }), 400, /retentionDays/);
  assert.equal((await call("GET", "/v1/settings")).retentionDays, 90);
});

test("settings that someone else has changed are not overwritten, not even the defaults", async () => {
  const other = await newWorkspace(server);
  const etag = (await other.request("GET", "/v1/settings")).headers.get("etag");
  const save = (retentionDays, tag) =>
    other.request("PUT", "/v1/settings", { retentionDays }, { "if-match": tag });
  const first = await save(30, etag);
  assertRefused(await save(60, etag), 412);
  assert.equal((await save(90, first.headers.get("etag"))).body.retentionDays, 90);
});

test("a document that is named without its extension is in use, until it is deleted", async () => {
  const { call } = await newWorkspace(server);
  for (const id of ["planes.md", "planes.txt", "planes 2.md"]) {
    await call("PUT", `/v1/knowledge/${id}`, "Hay tres planes.");
  }
  await call("PUT", "/v1/agents/a", agent("a", { knowledge: ["planes"] }));
  const { items } = await call("GET", "/v1/knowledge");
  const used = items.filter(({ usedBy }) => usedBy.length > 0);
  assert.partialDeepStrictEqual(used, [{ id: "planes.md", usedBy: [{ kind: "agent", id: "a" }] }]);
  assert.equal(used.length, 1);
  await call("DELETE", "/v1/knowledge/planes.md");
  assert.deepEqual((await call("GET", "/v1/agents/a")).knowledge, []);
});

test("a dry run answers as the change would, and changes nothing", async () => {
  const dry = (method, path, body) => request(method, path, body, { "cauce-dry-run": "true" });
  assert.equal((await dry("PUT", "/v1/datasets/trial", "a,b\n1,2\n")).body.isNew, true);
  assertRefused(await dry("PUT", "/v1/datasets/trial", "a,a\n1,2\n"), 400, /two columns/);
  assertRefused(await request("GET", "/v1/datasets/trial"), 404);
  assertRefused(await dry("POST", "/v1/workspaces", { name: "Trial" }), 400, /no dry run/);
});
