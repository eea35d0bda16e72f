// Errors and notes, in Spanish and English.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { startServer } from "../support/server.js";
import { agent, calling, client, flow, saying } from "./support.js";

const server = await startServer();
after(() => server.stop());
const { request } = client(server, { key: server.key });

await server.install({
  tools: {
    billing: { kind: "http", url: `${server.url}/`, headers: { Key: "{{secrets.UNSET}}" } },
  },
  flows: [calling("pay", "billing")],
  agents: [agent("isp", { flows: ["pay"] })],
});

const collect = { type: "collect", variable: "x", prompt: "?" };
const REFUSALS = [
  ["GET /v1/nothing", undefined, /^nothing is at/, /^no hay nada en \/v1\/nothing/],
  ["GET /v1/tools/x", undefined, /^there is no tool `x`$/, /^no existe la herramienta `x`$/],
  [
    "DELETE /v1/tools/billing",
    undefined,
    /^the tool `billing` is used by flow `pay`$/,
    /^la herramienta `billing` está en uso en el flujo `pay`$/,
  ],
  [
    "PUT /v1/flows/x",
    '{"format": 1\n "id": "x"}',
    /^not valid JSON: expected `,` or `}` at line 2, column 2$/,
    /^no es JSON válido: se esperaba `,` o `}`, en la línea 2, columna 2$/,
  ],
  [
    "PUT /v1/flows/x",
    flow("x", { first: { type: "reply", templat: "" } }),
    /^unknown field `templat` .*: did you mean `template`\?$/,
    /^no se conoce el campo `templat`, .*: ¿quisiste decir `template`\?$/,
  ],
  [
    "PUT /v1/flows/x",
    { ...saying("x", "Hola"), examples: "pagar" },
    /^invalid type: string "pagar", expected a list /,
    /^se esperaba una lista, y hay el texto "pagar", /,
  ],
  [
    "PUT /v1/flows/x",
    flow("x", { first: { ...collect, options: [{ value: 1 }] } }),
    /^missing field `label` /,
    /^falta el campo `label`, /,
  ],
  [
    "PUT /v1/agents/x",
    agent("x", { timeZone: "Lima" }),
    /^unknown time zone `Lima`/,
    /^no se conoce la zona horaria `Lima`/,
  ],
  [
    "PUT /v1/agents/x",
    agent("x", { subagents: [{ id: "a", name: "A", tools: ["billing"] }] }),
    /^subagent `a`: the main agent has no tool `billing`$/,
    /^subagente `a`: el agente principal no tiene la herramienta `billing`$/,
  ],
  [
    "PUT /v1/datasets/x",
    "zona,zona\nnorte,sur\n",
    /^line 1: two columns are named `zona`/,
    /^línea 1: dos columnas se llaman `zona`/,
  ],
  [
    "PUT /v1/knowledge/x.pdf",
    "%PDF-1.7\n",
    /^the PDF is damaged: its/,
    /^el archivo está dañado: no/,
  ],
  ["PUT /v1/skills/x", "x".repeat(70_000), /^the body is over/, /^el contenido ocupa más de/],
  [
    "POST /v1/agents/isp/messages",
    { customer: "c", id: "1", attachments: [{ mediaType: "foto", data: "" }] },
    /^`mediaType` must be/,
    /^`mediaType` debe ser/,
  ],
];

test("a refusal names its cause in English, or in Spanish if that is preferred", async () => {
  for (const [route, body, english, spanish] of REFUSALS) {
    const ask = async (headers) => (await request(...route.split(" "), body, headers)).body;
    const [plain, asked] = [await ask(), await ask({ "accept-language": "pt, es-AR;q=0.9" })];
    assert.match(plain.detail, english);
    assert.match(asked.detail, spanish);
    assert.deepEqual(
      [asked.status, asked.code, asked.line],
      [plain.status, plain.code, plain.line],
    );
  }
});

test("a trace keeps what went wrong in both languages", async () => {
  const { conversation } = await server.say("isp", "ana", "quiero pagar");
  const { items } = await server.call("GET", `/v1/conversations/${conversation}/entries`);
  assert.deepEqual(items[0].trace.runs[0].calls[0].answer.error, {
    en: "the secret `UNSET` is not set",
    es: "falta guardar el secreto `UNSET`",
  });
});

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const sources = globSync(inRepository("crates/*/src/**/*.rs")).map((it) =>
  readFileSync(it, "utf8"),
);
const inSources = (pattern) => sources.flatMap((source) => [...source.matchAll(pattern)]);

test("the editor has words for each reason that the engine gives a ticket", () => {
  const reasons = inSources(/\.(?:escalate|give_up|raise)\([\w&, ]*"(\w+)"/g).map(([, it]) => it);
  const words = readFileSync(inRepository("www/src/inbox/words.ts"), "utf8");
  assert.ok(reasons.includes("delivery_failed"));
  for (const reason of reasons) assert.ok(words.includes(` ${reason}: "`), reason);
});

test("the Spanish of every phrase names all the things that its English does", () => {
  const text = String.raw`\s*"((?:[^"\\]|\\[^])*)"`;
  const phrase = new RegExp(String.raw`phrase!\(${text},${text}`, "g");
  // What stands in backticks is a name. Other values may be words of one language.
  const names = (wording) => wording.match(/`\{\w*\}`|\{[A-Z_]+\}|\{(cause|error)\}/g) ?? [];
  const phrases = inSources(phrase);
  assert.ok(phrases.length > 400);
  const lossy = phrases.filter(([, en, es]) => names(en).some((name) => !es.includes(name)));
  assert.deepEqual(
    lossy.map(([source]) => source),
    [],
  );
});
