import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  field,
  litNodes,
  node,
  properties,
  say,
  simulator,
  tab,
} from "../support/canvas.js";
import { choose, editorSuite, inspect } from "../support/editor.js";
import { agent, billingTool, startModel } from "./workspace.js";

const suite = editorSuite();

const identify = {
  format: 1,
  id: "identify",
  when: "Hay que saber quién es el cliente",
  variables: { dni: { type: "document" }, customer: { type: "object" } },
  nodes: {
    start: { type: "start", next: "ask" },
    ask: { type: "collect", variable: "dni", prompt: "¿DNI?", obtained: "get", missing: "end" },
    get: {
      type: "action",
      tool: "get_customer",
      params: { dni: "{{dni}}" },
      saveAs: "customer",
      ok: "end",
      error: "end",
    },
    end: { type: "end" },
  },
};

const pay = {
  format: 1,
  id: "pay",
  when: "El cliente quiere pagar",
  variables: { customer: { type: "object" }, amount: { type: "number" } },
  nodes: {
    start: { type: "start", next: "who" },
    who: { type: "subflow", flow: "identify", outputs: ["customer"], next: "which" },
    which: {
      type: "collect",
      variable: "amount",
      prompt: "¿Cuál?",
      options: {
        from: "customer.invoices",
        label: "${{item.amount | money}}",
        value: "{{item.amount}}",
      },
      timeoutMinutes: 5,
      obtained: "done",
      missing: "done",
      timeout: "nudge",
    },
    nudge: { type: "reply", template: "¿Seguís ahí?", wait: false, next: "which" },
    done: { type: "end" },
  },
};

test("offline, a pasted list goes through a subflow, a silence and a choice", async () => {
  await suite.server.install({
    tools: { get_customer: billingTool() },
    flows: [identify, pay],
    agents: [agent],
  });
  const page = await suite.open("/flows/pay");
  await node(page, "which").click();
  await properties(page).getByRole("note").getByText("$15.400,50").waitFor();
  await node(page, "who").click();
  await inspect(page, "subflow");

  await button(page, "Simular").click();
  await page.context().setOffline(true);
  await page.evaluate(() => navigator.clipboard.writeText("hola\r\n\r\n30111222\r\n"));
  await field(page, "Mensaje del cliente").press("Control+v");
  await button(page, "El cliente no contesta").click();
  await simulator(page).getByText("¿Seguís ahí?").waitFor();
  await button(page, "$14.900,00").click();
  await node(page, "which").getByText("14900").waitFor();
  assert.deepEqual(await litNodes(page), ["done", "nudge", "start", "which", "who"]);
});

test("the agent's model reads each message once and words the reply, through the server", async (t) => {
  const model = await startModel({
    reading: { flow: "booking", act: "answer", values: [{ name: "name", value: "Ana" }] },
    wording: ["¡Qué gusto, Ana!"],
  });
  t.after(model.stop);
  const booking = {
    format: 1,
    id: "booking",
    when: "El cliente pide un turno",
    variables: { name: { type: "text" } },
    nodes: {
      start: { type: "start", next: "ask" },
      ask: {
        type: "collect",
        variable: "name",
        prompt: "¿Tu nombre?",
        obtained: "greet",
        missing: "greet",
      },
      greet: { type: "reply", template: "Hola, {{name}}.", rewrite: true, next: "done" },
      done: { type: "end" },
    },
  };
  await suite.server.install({
    secrets: { MODEL: "the-model-key" },
    agents: [{ ...agent, model: model.settings }],
  });
  await suite.server.call("PUT", "/v1/flows/booking", booking);

  const page = await suite.open("/flows/booking");
  await button(page, "Simular").click();
  await choose(page, "Quién lee los mensajes", "Modelo de Soporte");
  await say(page, "acá Ana, necesito un turno");
  await simulator(page).getByText("¡Qué gusto, Ana!").waitFor();
  await inspect(page, "simulator-model-side");
  await simulator(page).getByText("leído por el modelo").waitFor();

  await node(page, "greet").click();
  await field(page, "Mensaje").fill("Buen día, {{name}}.");
  await simulator(page).getByText("Buen día, Ana.").waitFor();
  assert.deepEqual(
    model.requests.map(({ headers }) => headers.authorization),
    ["Bearer the-model-key", "Bearer the-model-key"],
  );

  await model.stop();
  await button(page, "Volver a consultar al modelo").click();
  await simulator(page).getByText("El modelo falló").waitFor();
  assert.equal(await simulator(page).getByText("leído por el modelo").count(), 0);
});

test("the answer to a question on the side stays before the model's own question", async (t) => {
  const model = await startModel({
    reading: { flow: "identify", act: "question", values: [] },
    answer: "Sí, abrimos los sábados.",
    wording: ["¿Me dices tu DNI?"],
  });
  t.after(model.stop);
  const flow = structuredClone(identify);
  flow.nodes.ask.ask = "Pedir el documento";
  await suite.server.install({
    secrets: { MODEL: "the-model-key" },
    tools: { get_customer: billingTool() },
    flows: [flow],
    agents: [{ ...agent, model: model.settings }],
  });
  const page = await suite.open("/flows/identify");
  await button(page, "Simular").click();
  await say(page, "hola", "¿abren los sábados?");
  await choose(page, "Quién lee los mensajes", "Modelo de Soporte");
  const turn = page.getByRole("group", { name: "Turno 2" });
  await turn.getByText("Sí, abrimos los sábados. ¿Me dices tu DNI?").waitFor();
});

test("a simulated attachment fills a variable", async () => {
  await suite.server.install({ tools: { get_customer: billingTool() }, flows: [identify] });
  const page = await suite.open("/flows/identify");
  await button(page, "Simular").click();
  await say(page, "hola");
  await button(page, "Simular un adjunto").click();
  await field(page, "Texto que se lee").fill("Factura de marzo. DNI 30111222");
  await inspect(page, "attach-dialog");
  await button(page.getByRole("dialog"), "Enviar").click();
  await simulator(page).getByText("(de un adjunto)").waitFor();
  await node(page, "ask").getByText("30111222").waitFor();
});

test("one test of a file that holds several is accepted or deleted, and the others stay", async () => {
  const asks = (name, flow, prompt) => ({
    name,
    flow,
    turns: [{ say: "hola", expect: { messages: [prompt] } }],
  });
  const file = [
    asks("Vieja", "identify", "¿Documento?"),
    asks("Al día", "identify", "¿DNI?"),
    asks("Ajena", "pay", "¿DNI?"),
  ];
  await suite.server.install({ tools: { get_customer: billingTool() }, flows: [identify] });
  await suite.server.call("PUT", "/v1/tests/several", file);
  const page = await suite.open("/flows/identify");
  await button(page, "Simular").click();
  await tab(page, "Pruebas").click();
  await page.getByText("1 de 2 pruebas").waitFor();
  await inspect(page, "tests");
  await button(page, "Aceptar el resultado nuevo").click();
  await page.getByText("2 de 2 pruebas").waitFor();
  await button(page, "Eliminar «Al día»").click();
  await button(page, "Eliminar").click();
  await page.getByText("1 de 1 prueba").waitFor();

  const [accepted, ...others] = await suite.server.call("GET", "/v1/tests/several");
  assert.deepEqual(accepted.turns[0].expect.messages, ["¿DNI?"]);
  assert.deepEqual(others, [file[2]]);
});
