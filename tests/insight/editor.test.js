// The editor's Analyze panel, in Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { agent, billingTool, customer, noInternet } from "../editor/workspace.js";
import { button, litNodes, node, problems, simulator } from "../support/canvas.js";
import { editorSuite, inspect } from "../support/editor.js";
import { eventually, startMock } from "../support/server.js";
import { counted, RING, startModel } from "./support.js";

const suite = editorSuite();
const ROUTE = "/flows/no-internet";
const DOCUMENTS = ["30111221", "30111222", "30111223", "40411222", "50011222", "cancelar"];

const edge = (page, id) => page.locator(`.react-flow__edge[data-id="${id}"]`);
const part = (page, name) => page.getByRole("region", { name });

async function analyze(tab, { language = "es", name = "Analizar" } = {}) {
  const page = await suite.open(ROUTE, { language });
  await button(page, name).click();
  await page.getByRole("radiogroup").getByText(tab).click();
  return page;
}

test("customers use the published flow", async (t) => {
  const status = (url) => Number(/\/(404|500)/.exec(url)?.[1] ?? 200);
  const billing = await startMock(({ url }) => ({ status: status(url), body: customer }));
  t.after(() => billing.stop());
  const { server } = suite;
  const tools = { get_customer: billingTool(billing.url) };
  await server.install({
    tools,
    flows: [noInternet],
    agents: [{ ...agent, flows: ["no-internet"] }],
  });
  for (const [who, document] of DOCUMENTS.entries()) {
    await server.say("isp", `${who}`, "¿venden empanadas?");
    await server.say("isp", `${who}`, "no tengo internet");
    await server.say("isp", `${who}`, document);
  }
  assert.equal(billing.requests.length >= 5, true);
});

test("a warning has its example, and can be accepted", async () => {
  const page = await suite.open(ROUTE);
  await button(problems(page), "Ver un ejemplo").click();
  await simulator(page).getByText("Ana, hay 1 factura(s)").waitFor();
  await inspect(page, "warning");
  await button(problems(page), "Es a propósito").click();
  await problems(page).getByText("Sin problemas").waitFor();
});

test("a click on an edge plays a conversation that takes it", async () => {
  const page = await analyze("Caminos");
  await page.getByText("Hay conversaciones para 11 de 11 salidas").waitFor();
  await edge(page, "why:branches.0.next").dispatchEvent("click");
  await simulator(page).getByText("customer_not_found").waitFor();
  assert.deepEqual(await litNodes(page), ["ask", "lookup", "not_found", "start", "why"]);
  await edge(page, "ask:missing").dispatchEvent("click");
  await simulator(page).getByText("document_missing").waitFor();
  await inspect(page, "edge");
});

test("coverage shows on the canvas, and generated tests complete it", async () => {
  const { items } = await eventually(async () => {
    const page = await suite.server.call("GET", "/v1/conversations?customer=0");
    assert.equal(page.items.length, 1);
    return page;
  });
  const inbox = await suite.open(`/conversations/${items[0].id}`);
  await inbox.getByRole("tab").last().click();
  await button(inbox, "Guardar como prueba").click();
  await inbox.getByText("Se guardó como prueba").waitFor();

  await inspect(await analyze("Paths", { language: "en", name: "Analyze" }), "paths");
  const page = await analyze("Caminos");
  await page.getByText("Pasan por 5 de 11 salidas").waitFor();
  await page.getByText("sin prueba").nth(5).waitFor();
  await inspect(page, "paths");
  await button(page, "Guardar las generadas como pruebas").click();
  await page.getByText("Pasan por 11 de 11 salidas").waitFor();
  await page.getByText("sin prueba").first().waitFor({ state: "detached" });
});

test("production is drawn on the canvas and in charts, and exported", async () => {
  await eventually(async () => {
    const { totals } = await suite.server.call("GET", "/v1/flows/no-internet/figures");
    assert.equal(totals.find(({ metric }) => metric === "left")?.count, 1);
  });
  const english = await analyze("Production", { language: "en", name: "Analyze" });
  await part(english, "How they end").waitFor();
  await inspect(english, "production");
  const page = await analyze("Producción");
  await node(page, "ask").getByText("1 se fue").waitFor();
  await part(page, "Fallos de API").getByText("lookup · 404").waitFor();
  await part(page, "Derivaciones por motivo").getByText("api_error").waitFor();
  await part(page, "Mensajes que ningún flujo tomó").getByText("empanadas").waitFor();
  await inspect(page, "production");
  const download = page.waitForEvent("download");
  await button(page, "Exportar en CSV: Producción").click();
  assert.equal((await download).suggestedFilename(), "no-internet.csv");
});

test("a draft's impact is shown, and its failing tests must be overridden", async () => {
  const patch = {
    nodes: { pay: { template: "{{customer.name}}, pagá en {{customer.pay_link}}" } },
  };
  await suite.server.call("PATCH", "/v1/flows/no-internet", { patch });
  const english = await analyze("Impact", { language: "en", name: "Analyze" });
  await button(english, "Rerun the conversations").click();
  await english.getByText("3 of 6 would change").waitFor();
  await inspect(english, "replay");

  const page = await analyze("Impacto");
  await button(page, "Repetir las conversaciones").click();
  await page.getByText("3 de 6 cambiarían").waitFor();
  await page.locator("ins", { hasText: "pagá" }).waitFor();
  await inspect(page, "replay");

  await button(page, "Publicar").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("2 pruebas guardadas fallan").waitFor();
  await inspect(page, "failing");
  await dialog.getByRole("checkbox", { name: "Publicar aunque fallen" }).check();
  await button(dialog, "Publicar").click();
  await page.getByText("Se publicó la versión 2").waitFor();
});

test("a Typebot export is imported, with a list of what was left out", async () => {
  const page = await suite.open("/flows");
  const file = join(import.meta.dirname, "../cases/typebot.json");
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByRole("dialog").getByText("Opinión · Google Sheets").waitFor();
  await inspect(page, "typebot");
  await button(page, "Abrir el flujo").click();
  await node(page, "unconverted_google_sheets").waitFor();
  await inspect(page, "typebot-flow");
});

test("a model's prices are typed in its agent, and its flows show what they cost", async (t) => {
  const model = await startModel("priced");
  t.after(() => model.stop());
  const { server } = suite;
  await server.install({
    flows: [{ ...noInternet, id: "priced" }],
    agents: [{ ...agent, id: "paid", flows: ["priced"], model: model.setting }],
  });
  const settings = await suite.open("/agents/paid/model");
  await settings.getByText("Precios", { exact: true }).click();
  await settings.getByRole("textbox", { name: "Entrada", exact: true }).pressSequentially("10.05");
  await settings.getByRole("textbox", { name: "Salida" }).pressSequentially("30");
  await inspect(settings, "prices");
  await button(settings, "Guardar").click();
  await eventually(async () => {
    const saved = await server.call("GET", "/v1/agents/paid");
    assert.deepEqual(saved.model.prices, { input: 10.05, output: 30 });
  });
  for (const who of ["a", "b"]) await server.say("paid", who, "se me cortó todo");
  await counted(server, "/v1/flows/priced/figures", "cost  USD 0.0231");

  const page = await suite.open("/flows/priced");
  await button(page, "Analizar").click();
  await page.getByRole("radiogroup").getByText("Producción").click();
  await part(page, "Uso del modelo")
    .getByText(/^0,0231\sUS\$ en total$/)
    .waitFor();
  await inspect(page, "cost");
});

test("in a large flow, a warning's example is worked out when it is asked for", async () => {
  const nodes = { start: { type: "start", next: "pay0" }, pay40: { type: "end" } };
  for (let n = 0; n < 40; n++) {
    nodes[`pay${n}`] = { type: "action", tool: "pay", ok: "pay40", error: `ask${n}` };
    nodes[`ask${n}`] = { type: "reply", template: `Intento ${n}`, next: `pay${n + 1}` };
  }
  await suite.server.install({
    tools: { pay: { kind: "http", method: "POST", url: "https://example.com/pay" } },
    flows: [{ format: 1, id: "large", when: "Pagar", maxTurns: 50, nodes }],
  });
  const page = await suite.open("/flows/large");
  await button(problems(page), "Ver un ejemplo").last().click();
  await simulator(page).getByText("Intento 38").waitFor();
});

test("a ring of transitions has a call that goes round it", async () => {
  await suite.server.install({ agents: [{ ...agent, ...RING, id: "ring", flows: [] }] });
  const page = await suite.open("/agents/ring/voice");
  await button(page, "Ver un ejemplo").first().waitFor();
  await inspect(page, "ring");
  await button(page, "Ver un ejemplo").first().click();
  await page.getByRole("dialog").getByText("Quiere comprar.").waitFor();
  await page
    .getByRole("dialog")
    .getByText(/^Soporte( → Ventas → Cobros){5}$/)
    .waitFor();
  await inspect(page, "ring-example");
});
