// A support lead's first day, by mouse and keyboard alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  centerOf,
  drag,
  field,
  handle,
  litNodes,
  menuItem,
  node,
  pick,
  problems,
  properties,
  rename,
  say,
  simulator,
  tab,
} from "../support/canvas.js";
import { choose, editorSuite, inspect, write } from "../support/editor.js";
import { startMock } from "../support/server.js";
import { agent, billingTool, customer, noInternet } from "./workspace.js";

const suite = editorSuite();

async function draw(page) {
  const form = properties(page);
  const palette = page.getByRole("region", { name: "Paleta de nodos" });
  const name = (id) => rename(page, "Nombre del nodo", id);
  /** A click in the palette adds a node after the selected one's first free output. */
  async function add(type, id, after) {
    if (after) {
      await button(page, "Ordenar el lienzo").click();
      await node(page, after).click();
    }
    await button(palette, type).click();
    await name(id);
  }
  async function escalate(id, reason, after) {
    await add("Derivar", id, after);
    await field(form, "Motivo").fill(reason);
  }

  // Dragged from the palette, then connected by hand.
  const start = await centerOf(node(page, "inicio"));
  await drag(page, await centerOf(button(palette, "Preguntar")), { x: start.x, y: start.y + 130 });
  await name("ask");
  await drag(page, await handle(page, "inicio", "next"), await centerOf(node(page, "ask")));
  await pick(form, "Variable", "documento");
  await choose(form, "Tipo", "Documento");
  await field(form, "Descripción").fill(noInternet.variables.documento.description);
  await field(form, "Pregunta").fill(noInternet.nodes.ask.prompt);

  // An output dropped on the bare canvas offers a node.
  const obtained = await handle(page, "ask", "obtained");
  await drag(page, obtained, { x: obtained.x - 200, y: obtained.y + 30 });
  await menuItem(page, "Acción").click();
  await name("lookup");
  await pick(form, "Herramienta", "get_customer");
  await field(form, "dni").fill(noInternet.nodes.lookup.params.dni);
  await form.getByRole("note").getByText("36647595", { exact: true }).waitFor();
  await pick(form, "Guardar la respuesta en", "customer");
  await pick(form, "Guardar el estado HTTP en", "http_status");

  await add("Condición", "decide");
  await rename(page, "Nombre de la rama", "overdue");
  await field(form, "Dato").pressSequentially("customer.inv");
  await page.getByRole("option", { name: "customer.invoices" }).first().click();
  await choose(form, "Comparación", "tiene algún elemento donde");
  await field(form, "Dato").last().pressSequentially("item.st");
  await page.getByRole("option", { name: "item.status" }).click();
  await field(form, "Valor").fill("overdue");
  await inspect(page, "condition");

  await add("Responder", "pay");
  await field(form, "Mensaje").fill(noInternet.nodes.pay.template);
  await form
    .getByRole("note")
    .getByText("Ana, hay 1 factura(s) impaga(s) por $15.400,50.")
    .waitFor();
  await add("Fin", "done");
  await choose(form, "Recordar del cliente", "documento");

  await add("Responder", "ask_lights", "decide");
  await field(form, "Mensaje").fill(noInternet.nodes.ask_lights.template);
  await escalate("technician", "no_connection_account_ok");
  await choose(form, "Adjuntar al ticket", "documento");

  await add("Condición", "why", "lookup");
  await field(form, "Dato").fill("http_status");
  await field(form, "Valor").fill("404");
  await escalate("not_found", "customer_not_found");
  await escalate("api_down", "api_error", "why");
  await escalate("no_document", "document_missing", "ask");
  await button(page, "Ordenar el lienzo").click();
}

async function simulateEachBranch(page) {
  const panel = simulator(page);
  const shows = (text) => panel.getByRole("log").getByText(text).waitFor();
  async function apiWill(outcome) {
    await tab(panel, "API").click();
    await choose(panel, "Resultado", outcome);
    await tab(panel, "Chat").click();
  }

  await button(page, "Simular").click();
  await say(page, "no tengo internet", "20-36647595-1");
  await shows("Ana, hay 1 factura(s) impaga(s) por $15.400,50.");
  assert.deepEqual(await litNodes(page), ["ask", "decide", "done", "inicio", "lookup", "pay"]);
  await node(page, "ask").getByText("20-36647595-1").waitFor();
  await inspect(page, "simulation");
  await panel.getByTitle("Ver el turno 1 en el lienzo").click();
  assert.deepEqual(await litNodes(page), ["ask", "inicio"]);

  await apiWill("No lo encuentra");
  await shows("customer_not_found");
  await apiWill("No responde");
  await shows("api_error");

  await apiWill("Responde bien");
  await tab(panel, "API").click();
  await field(panel, "status").first().fill("paid");
  await inspect(page, "mocks");
  await tab(panel, "Chat").click();
  await shows("Tu cuenta está al día.");
  await button(panel, "El cliente no contesta").click();
  await shows("no_connection_account_ok");

  await button(panel, "Empezar de nuevo").click();
  await say(page, "no tengo internet", "no sé", "ni idea", "no lo encuentro");
  await shows("document_missing");
}

const link = (page, name) => page.getByRole("link", { name, exact: true });

async function chatAndReadTheTrace(page) {
  const trace = page.getByRole("complementary", { name: "Qué pensó la IA" });
  await link(page, "Agentes").click();
  await button(page, "Soporte").click();
  await link(page, "Chat de prueba").click();
  await write(page, "Mensaje del cliente", "no tengo internet");
  await trace.getByText("Empezó").waitFor();
  await write(page, "Mensaje del cliente", "20-36647595-1");
  await page.getByRole("log").getByText(noInternet.nodes.ask_lights.template).waitFor();
  await trace.getByText("Continuó").waitFor();
  assert.deepEqual(await trace.getByRole("listitem").allInnerTexts(), [
    "ask → obtenido, del mensaje",
    "lookup → ok \nHTTP 200",
    "decide → si no",
    "ask_lights → espera al cliente",
  ]);

  await link(trace, "Ver en el lienzo").click();
  await node(page, "lookup").waitFor();
  assert.deepEqual(await litNodes(page), ["ask", "ask_lights", "decide", "lookup"]);
}

async function answerTheTicket(page) {
  await link(page, "Conversaciones").click();
  await page.getByText("No hay tickets abiertos").waitFor();
  let last;
  for (const text of ["no tengo internet", "20-36647595-1", "la luz está en rojo"]) {
    last = await suite.server.say("isp", "ana", text);
  }

  await page.getByRole("link", { name: "no_connection_account_ok" }).click();
  await page.getByRole("region", { name: "Ticket" }).getByText("20-36647595-1").waitFor();
  await write(page, "Respuesta al cliente", "Mañana pasa un técnico.");
  await page.getByRole("log").getByText("Mañana pasa un técnico.").waitFor();
  const sent = `/v1/agents/isp/messages?customer=ana&since=${last.number}`;
  const [{ messages }] = (await suite.server.call("GET", sent)).items;
  assert.deepEqual(messages, [{ text: "Mañana pasa un técnico." }]);

  await button(page, "Resolver").click();
  await page.getByText("No hay tickets abiertos").waitFor();
  assert.equal((await suite.server.call("GET", `/v1/tickets/${last.ticket}`)).status, "resolved");
}

test("a flow is drawn, fixed, simulated, published and chatted with, and its ticket is answered", async (t) => {
  const billing = await startMock(() => ({ body: { ...customer, invoices: [] } }));
  t.after(billing.stop);
  await suite.server.install({
    tools: { get_customer: billingTool(billing.url) },
    agents: [agent],
  });
  const page = await suite.open("/flows", { viewport: { width: 1440, height: 900 } });

  await page.getByRole("button", { name: "Lienzo vacío" }).click();
  await field(page, "Nombre").fill("Sin internet");
  await button(page, "Crear").click();
  await draw(page);

  // The one thing left is listed, and a click goes to its field.
  await problems(page).getByText("1 error").waitFor();
  await problems(page).getByRole("button", { name: "cuándo aplica" }).click();
  await field(page, "Cuándo aplica").and(page.locator(":focus")).waitFor();
  await page.keyboard.insertText(noInternet.when);
  await page.getByLabel("Mensajes de ejemplo").first().fill("no tengo internet");
  await page.keyboard.press("Enter");
  await problems(page).getByText("1 error").waitFor({ state: "hidden" });

  await simulateEachBranch(page);

  await button(page, "Publicar").click();
  await page.getByRole("checkbox", { name: "Soporte" }).check();
  await button(page.getByRole("dialog"), "Publicar").click();
  await page.getByText("Se publicó la versión 1.").waitFor();

  await chatAndReadTheTrace(page);
  assert.deepEqual(
    billing.requests.map(({ url }) => url),
    ["/customers/36647595"],
  );
  await answerTheTicket(page);
});
