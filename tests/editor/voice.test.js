import assert from "node:assert/strict";
import { test } from "node:test";
import { client, EXAMPLE, install } from "../../xtask/example.js";
import { CALL } from "../api/support.js";
import { choose, editorSuite, inspect } from "../support/editor.js";
import { RATE, wav } from "../voice/support/audio.js";

const suite = editorSuite();
const call = (...request) => suite.server.call(...request);
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const row = (page, table, text) =>
  page.getByRole("table", { name: table }).getByRole("row").filter({ hasText: text });

async function save(page) {
  await button(page, "Guardar").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

let installed;
const example = () => (installed ??= install(client(suite.server.url, suite.server.key), EXAMPLE));

test("a flow of subagents is built from nothing, and is kept through speech to speech", async () => {
  await example();
  const agent = { format: 1, id: "new", name: "Recepción", locale: "es-AR", timeZone: "UTC" };
  await suite.server.install({ agents: [{ ...agent, tools: ["get_line", "get_customer"] }] });
  const page = await suite.open("/agents/new/voice");
  await button(page, "Ajustes de voz").click();
  await choose(page, "Proveedor de voz", "Cartesia");
  await button(page, "Añadir variable").click();
  await page.getByRole("textbox", { name: "Nombre" }).fill("piso");
  await choose(page, "Tipo", "Número");
  await choose(page, "Quién le da valor", "La respuesta de get_line");
  await page.getByRole("textbox", { name: "Dato de la respuesta" }).fill("{{body.floor}}");
  await button(page, "Añadir variable").click();
  await page.getByRole("textbox", { name: "Nombre" }).last().fill("cuenta");
  await choose(page, "Quién le da valor", "Solo quien inicia");
  await page.getByRole("checkbox", { name: "Dato sensible" }).last().check();
  await inspect(page, "voice-settings");
  await save(page);
  assert.deepEqual((await call("GET", "/v1/agents/new/voice")).variables, {
    piso: { type: "number", from: { tool: "get_line", value: "{{body.floor}}" } },
    cuenta: { type: "text", fixed: true, sensitive: true },
  });

  await button(page, "Añadir subagente").click();
  const name = page.getByRole("textbox", { name: "Nombre" });
  await name.fill("recepcion");
  await page.getByText("Ya hay otro nodo con ese nombre.").waitFor();
  await name.fill("Facturación");
  await choose(page, "Proveedor de voz", "ElevenLabs");
  await choose(page, "Interrumpibilidad", "No se puede");
  await page.getByRole("switch", { name: "Heredar todo" }).uncheck({ force: true });
  await choose(page, "Herramientas", "get_customer");
  await name.click();
  await choose(page, "Endpoint", "get_line");
  await button(page, "Añadir argumento").click();
  await page.getByRole("textbox", { name: "Argumento" }).fill("phone");
  await page.getByRole("textbox", { name: "Valor" }).fill("{{caller.phone}}");
  assert.equal(await page.getByRole("note").getByRole("listitem").count(), 10);
  await inspect(page, "voice-subagent");
  await save(page);
  assert.match(
    await row(page, "Nodos", "Facturación").innerText(),
    /ElevenLabs.*Voz.*Herramientas/s,
  );

  await button(page, "Añadir transición").click();
  await choose(page, "Disparador", "Coincidencia de variable");
  await choose(page, "Variable", "piso");
  await page.getByRole("textbox", { name: "Es igual a" }).fill("3");
  await save(page);
  await button(page, "Añadir transición").click();
  await choose(page, "Disparador", "Resultado");
  await page.getByText("necesita una comprobación de entrada").waitFor();
  await choose(page, "Desde", "Facturación");
  await choose(page, "Hasta", "Recepción");
  await page.getByRole("textbox", { name: "Dato de la respuesta" }).fill("body.overdue");
  await choose(page, "Comparación", "es mayor que");
  await page.getByRole("textbox", { name: "Valor" }).fill("0");
  await inspect(page, "voice-transition");
  await save(page);
  await row(page, "Transiciones", "body.overdue es mayor que 0").waitFor();
  const first = await row(page, "Transiciones", "piso = 3").innerText();
  assert.match(first, /Proveedores de voz distintos.*círculo.*Nunca se ha disparado/s);
  await inspect(page, "voice-warnings");

  const saved = await call("GET", "/v1/agents/new");
  assert.deepEqual(saved.subagents, [
    {
      id: "facturacion",
      name: "Facturación",
      tts: { provider: "elevenlabs" },
      interruptible: false,
      tools: ["get_customer"],
      knowledge: [],
      entryCheck: { tool: "get_line", params: { phone: "{{caller.phone}}" } },
    },
  ]);
  assert.deepEqual(
    saved.transitions.map(({ trigger }) => trigger),
    [
      { type: "variable", name: "piso", equals: 3 },
      { type: "entryCheck", if: { var: "body.overdue", op: "gt", value: 0 } },
    ],
  );

  const section = page.getByRole("region", { name: "Subagentes y transiciones" });
  for (const [mode, state] of [
    ["Voz a voz", "detached"],
    ["Voz a texto", "visible"],
  ]) {
    await button(page, "Ajustes de voz").click();
    await choose(page, "Modo", mode);
    await save(page);
    await section.waitFor({ state });
  }
  await button(page, "Eliminar Facturación").click();
  await button(page.getByRole("dialog"), "Eliminar").click();
  await page.getByText("Sin transiciones").waitFor();
});

test("a call shows its nodes, its tagged transcript and its recording, and is counted", async () => {
  await example();
  const audio = wav(new Int16Array(2 * RATE * 41), 2);
  for (const part of [0, 1]) {
    const path = `/v1/calls/c1/recording/${part}?agent=isp&phone=${encodeURIComponent(CALL.from)}`;
    await call("PUT", path, audio.subarray(part << 20, (part + 1) << 20));
  }
  await call("PUT", "/v1/calls/c1", { ...CALL, recording: { bytes: audio.length } });
  const transcript = CALL.transcript.map((turn) => ({ ...turn, node: undefined }));
  const plain = { id: "c2", from: "", ending: "callerHungUp", nodes: undefined, transcript };
  await call("PUT", "/v1/calls/c2", { ...CALL, ...plain });

  const page = await suite.open("/calls");
  await row(page, "Llamadas", "Número oculto").waitFor();
  await inspect(page, "calls");
  await page.getByRole("link", { name: CALL.from }).click();
  const visits = await page.getByRole("list", { name: "Nodos de esta llamada" }).innerText();
  assert.match(
    visits,
    /Soporte.*0:07.*Facturación.*Criterio del modelo.*Vuelta al agente principal/s,
  );
  assert.match(
    await page.getByRole("log").innerText(),
    /Facturación\s+0:08\s+interrumpido.*<b>Ya<\/b>/s,
  );
  await button(page, "Escuchar").click();
  await page.waitForFunction(() => document.querySelector("audio")?.duration === 41);
  await inspect(page, "call");

  await page.goto(`${suite.server.url}/#/calls/c2`);
  await page.getByRole("heading", { name: "Número oculto" }).waitFor();
  assert.doesNotMatch(await page.getByRole("main").innerText(), /Nodos de esta llamada|Soporte/);
  await page.goto(`${suite.server.url}/#/agents/isp/voice`);
  await row(page, "Transiciones", "Soporte → Facturación").getByText("1 vez").waitFor();
  await inspect(page, "voice");

  const english = await suite.open("/calls/c1", { language: "en", colorScheme: "dark" });
  await english.getByRole("heading", { name: "Nodes of this call" }).waitFor();
  await inspect(english, "call");
});

test("an agent's page ends with its subagents, which a draft above them does not undo", async () => {
  const agent = { format: 1, id: "both", name: "Ambos", locale: "es-AR", timeZone: "UTC" };
  await suite.server.install({ agents: [agent] });
  const page = await suite.open("/agents/both");
  await page.getByRole("textbox", { name: "Nombre" }).fill("Entrada");
  await button(page, "Añadir subagente").click();
  const form = page.getByRole("dialog");
  await form.getByRole("textbox", { name: "Nombre" }).fill("Ventas");
  await button(form, "Guardar").click();
  await form.waitFor({ state: "detached" });
  await button(page, "Guardar").click();
  await row(page, "Nodos", "Entrada").waitFor();
  await row(page, "Nodos", "Ventas").waitFor();
  await inspect(page, "voice-on-the-agent");
});

test("whoever may only read sees it all, with nothing to change", async () => {
  await example();
  const reader = await suite.addMember("Reader", "editor");
  const { items } = await call("GET", "/v1/members");
  const { id } = items.find(({ email }) => email === reader.email);
  await call("PUT", `/v1/agents/isp/shares/${id}`, { access: "read" });
  const page = await suite.open("/agents/isp/voice", { ...reader, language: "en" });
  await page
    .getByRole("region", { name: "Subagents and transitions" })
    .getByText("Read only")
    .waitFor();
  assert.equal(await page.getByRole("button", { name: /^(Add|Edit|Delete|Test call)/ }).count(), 0);
  await inspect(page, "voice-read-only");
  await button(page, "View Facturación").click();
  assert.ok(await page.getByRole("textbox", { name: "Entry phrase" }).isDisabled());
  assert.equal(await button(page, "Save").count(), 0);
});

test("the example's call is simulated in the browser, with no model", async () => {
  await example();
  const page = await suite.open("/agents/isp/voice");
  await button(page, "Simular en texto").click();
  const log = page.getByRole("log");
  async function say(text, answer) {
    await page.getByRole("textbox", { name: "Lo que dice quien llama" }).fill(text);
    await button(page, /^\d+$/.test(text) ? "Marcar" : "Decir").click();
    await log.getByText(answer).waitFor();
  }
  await say("no tengo internet", /DNI/);
  await say("36647595", /pagar\/36647595/);
  assert.doesNotMatch(await log.innerText(), /Te habla/);
  await say("quiero pagar la factura", /Te habla Facturación/);
  await inspect(page, "voice-simulation");
  await page.getByText("Variables y respuestas").click();
  await page.getByRole("textbox", { name: "Respuesta de get_line" }).fill('{"overdue": 2}');
  await log.getByText(/Te habla Cobranzas/).waitFor();
  await button(page, "Empezar de nuevo").click();
  await say("quiero contratar un plan nuevo", /Te habla Ventas/);
});

test("the diagram of twenty subagents is shown whole", async () => {
  const subagents = Array.from({ length: 20 }, (_, n) => ({ id: `s${n}`, name: `Sección ${n}` }));
  const trigger = { type: "model", condition: "Lo pide." };
  const transitions = subagents.map(({ id }) => ({ id, from: "main", to: id, trigger }));
  const agent = { format: 1, id: "many", name: "Central", locale: "es-AR", timeZone: "UTC" };
  await suite.server.install({ agents: [{ ...agent, subagents, transitions }] });
  const page = await suite.open("/agents/many/voice");
  const diagram = page.getByRole("img", { name: "Diagrama" });
  assert.equal(await diagram.evaluate((frame) => frame.scrollHeight - frame.clientHeight), 0);
  const picture = await diagram.locator("svg").evaluate((svg) => svg.getBBox().y);
  assert.ok(picture >= 0, "an arrow leaves the picture");
});
