// A small provider's workspace on a real server, for every channel's tests.

import assert from "node:assert/strict";
import { eventually, startMock, startServer } from "../support/server.js";

export const ASK_DOCUMENT = "¿Me pasás el DNI del titular?";
export const HANDOFF = "Te paso con una persona.";
export const LONG_TEXT = "Una frase que se repite. ".repeat(250).trim();
export const PIXEL = {
  name: "router.png",
  mediaType: "image/png",
  bytes: Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  ),
};
export const RECEIPT = {
  name: 'señal "1".bin',
  mediaType: "application/octet-stream",
  bytes: Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 251)),
};

/** A flow whose nodes follow one another, and which escalates when one of them fails. */
function line(id, examples, variables, steps) {
  const nodes = { start: { type: "start", next: "step0" } };
  steps.forEach((step, index) => {
    const next = index + 1 < steps.length ? `step${index + 1}` : "end";
    const outputs = {
      collect: { obtained: next, missing: "failed" },
      action: { ok: next, error: "failed" },
      reply: { next, wait: false },
    };
    nodes[`step${index}`] = { ...step, ...outputs[step.type] };
  });
  nodes.end = { type: "end" };
  nodes.failed = { type: "escalate", reason: "failed", attach: Object.keys(variables).slice(0, 1) };
  return { format: 1, id, name: id, when: examples[0], examples, variables, nodes };
}

const collect = (variable, prompt, more) => ({ type: "collect", variable, prompt, ...more });
const reply = (template, more) => ({ type: "reply", template, ...more });

function withDocument(id, examples, tool, answer) {
  return line(id, examples, { dni: { type: "document" }, found: { type: "object" } }, [
    collect("dni", ASK_DOCUMENT, { retryPrompt: "No lo pude leer." }),
    { type: "action", tool, params: { dni: "{{dni}}" }, saveAs: "found" },
    answer,
  ]);
}

function menu(id, example, labels) {
  const options = labels.map((label, index) => ({ label, value: `opción ${index + 1}` }));
  const steps = [collect("choice", "¿Cuál?", { options }), reply("Elegiste la {{choice}}.")];
  return line(id, [example], { choice: { type: "text" } }, steps);
}

export const branches = (count) =>
  Array.from({ length: count }, (_, index) => `Sucursal Avenida Rivadavia ${100 + index}`);

const YES_OR_NO = [
  { label: "Sí", value: true },
  { label: "No", value: false },
];

function timed(id, example, timeoutMinutes) {
  const question = collect("works", "¿Anda?", { timeoutMinutes, timeout: "failed" });
  return line(id, [example], { works: { type: "boolean" } }, [question, reply("Anotado.")]);
}

const FLOWS = [
  timed("hurried", "encuesta relámpago", 0.01),
  timed("survey", "control posterior", 0.4),
  withDocument(
    "no-internet",
    ["no tengo internet"],
    "account",
    reply("Cuenta {{found.dni}} al día."),
  ),
  withDocument("pay", ["quiero pagar"], "payment", reply("Pagá en {{found.link}}")),
  menu("plans", "cambiar de plan", ["100 megas", "300 megas", "Fibra total"]),
  menu("homes", "elegir domicilio", ["Casa", "Casa"]),
  menu("branches", "ver sucursales", branches(10)),
  menu("agencies", "listar agencias", branches(11)),
  line("terms", ["leer condiciones"], {}, [reply(LONG_TEXT), reply("Eso es todo.")]),
  line("greeting", ["saludo personalizado"], {}, [reply("Bienvenida.", { rewrite: true })]),
  line("receipt", ["enviar comprobante"], { file: { type: "file" } }, [
    collect("file", "Mandame el archivo."),
    reply("Recibido:", { files: ["file"] }),
  ]),
  line("phone", ["consultar mi teléfono"], { phone: { type: "phone", identity: "phone" } }, [
    collect("phone", "¿Cuál es tu número?"),
    reply("Tu número es {{phone}}."),
  ]),
  line("cancel", ["desinstalar equipo"], { soon: { type: "boolean" }, sure: { type: "boolean" } }, [
    collect("soon", "¿Hoy?", { options: YES_OR_NO, alwaysAsk: true }),
    collect("sure", "¿Borramos tu correo?", { options: YES_OR_NO, alwaysAsk: true }),
    reply("Hecho."),
  ]),
  line(
    "reminder",
    ["recordatorio de vencimiento"],
    { amount: { type: "number" }, pays: { type: "boolean" } },
    [collect("pays", "Debés {{amount}}. ¿Pagás hoy?"), reply("Gracias, son {{amount}}.")],
  ),
];

/**
 * The provider's API. While `hold` is a promise, its answers wait for it. A document that starts
 * with 404 or 503 gets that status, and one with 408 no answer.
 */
async function startProvider() {
  const provider = await startMock(async ({ method, url, body }) => {
    await provider.hold;
    const dni = method === "GET" ? url.split("/").at(-1) : JSON.parse(body).dni;
    if (dni.startsWith("408")) await new Promise(() => {});
    if (dni.startsWith("503")) return { status: 503, body: {} };
    if (dni.startsWith("404")) return { status: 404, body: {} };
    return { body: { dni, link: `https://pay.example/${dni}` } };
  });
  provider.calls = (dni) => provider.requests.filter(({ url, body }) => (url + body).includes(dni));
  return provider;
}

export const conversationId = (channel, customer, agent = "isp") =>
  Buffer.from(`${agent}/${channel}/${customer}`).toString("base64url");

export async function startWorkspace() {
  const [server, provider] = await Promise.all([startServer(), startProvider()]);
  const running = [server, provider];
  const agent = {
    format: 1,
    id: "isp",
    name: "Soporte",
    locale: "es-AR",
    timeZone: "America/Argentina/Buenos_Aires",
    handoffMessage: HANDOFF,
    flows: FLOWS.map(({ id }) => id),
  };
  const tool = (method, path) => ({
    kind: "http",
    description: path,
    method,
    url: provider.url + path,
  });
  const tools = { account: tool("GET", "/accounts/{{dni}}"), payment: tool("POST", "/payments") };
  await server.install({ tools, flows: FLOWS, agents: [agent] });

  async function everything(path, query = "") {
    const items = [];
    for (let after = ""; after !== undefined;) {
      const page = await server.call("GET", `${path}?${query}&${after}`);
      items.push(...page.items);
      after = page.next ? `after=${encodeURIComponent(page.next)}` : undefined;
    }
    return items;
  }
  const find = (path, channel, customer) =>
    eventually(async () => {
      const items = await everything(path);
      const found = items.find((item) => item.channel === channel && item.customer === customer);
      return found ?? assert.fail(`${customer} is not in ${path}`);
    });

  /** A conversation's entries, oldest first. Its id spells out whose it is, so no list is waited for. */
  const entries = (channel, customer, agent = "isp") =>
    everything(`/v1/conversations/${conversationId(channel, customer, agent)}/entries`, "since=0");

  return {
    server,
    provider,
    everything,
    entries,
    heard: async (...whose) => (await entries(...whose)).flatMap(({ heard }) => heard?.text ?? []),
    ticket: (channel, customer) => find("/v1/tickets", channel, customer),
    conversation: (channel, customer) => find("/v1/conversations", channel, customer),

    /** Starts a service's mock and saves a channel that uses it. */
    async connect(Mock, id, settings = { burstMs: 0 }) {
      const mock = await new Mock().start();
      running.push(mock);
      mock.webhookUrl = `${server.url}/channels/main/${id}`;
      await server.install({ secrets: mock.secrets });
      const channel = { format: 1, agent: "isp", service: mock.service, ...settings };
      await server.call("PUT", `/v1/channels/${id}`, channel);
      return mock;
    },

    /** Saves the same agent under another id, with a model that answers by `answer`. */
    async addModelAgent(id, answer) {
      const mock = await startMock(answer);
      running.push(mock);
      const model = { provider: "openai", name: "mock", baseUrl: `${mock.url}/v1` };
      await server.install({ agents: [{ ...agent, id, model }] });
      return mock;
    },

    stop: () => Promise.all(running.map((part) => part.stop())),
  };
}

/** Waits until a customer has been sent that many messages, and gives them. */
export function received(mock, customer, count) {
  return eventually(() => {
    assert.deepEqual(mock.violations, []);
    const messages = mock.delivered(customer);
    assert.ok(messages.length >= count, `only ${JSON.stringify(mock.texts(customer))} arrived`);
    return messages;
  });
}

/** Posts a webhook and gives the next message that the customer is sent. */
export async function exchange(mock, customer, webhook) {
  const before = mock.delivered(customer).length;
  const answer = await mock.post(
    typeof webhook === "string" ? mock.text(customer, webhook) : webhook,
  );
  assert.equal(answer.status, 200, answer.text);
  return (await received(mock, customer, before + 1))[before];
}
