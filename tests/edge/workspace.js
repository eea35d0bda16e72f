// A small provider's workspace, and a stand-in for its API.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { eventually, SERVER, startMock, startServer } from "../support/server.js";

export const SECRET = "sk-live-7f3a9c51d2e84b60";
export const ASK = "¿Me pasás el DNI del titular?";
export const HANDOFF = "Te paso con una persona.";

/** A flow that asks for a variable, goes through `middle` if given, and replies. */
function asking(id, example, [variable, type], template, { middle, ask, end } = {}) {
  const obtained = middle ? "middle" : "reply";
  return {
    format: 1,
    id,
    when: example,
    examples: [example],
    variables: { [variable]: type, found: { type: middle?.tool === "zones" ? "list" : "object" } },
    nodes: {
      start: { type: "start", next: "ask" },
      ask: { type: "collect", variable, prompt: ASK, obtained, missing: "failed", ...ask },
      ...(middle && {
        middle: { type: "action", saveAs: "found", ok: "reply", error: "failed", ...middle },
      }),
      reply: { type: "reply", template, next: "end" },
      end: { type: "end", ...end },
      failed: { type: "escalate", reason: "failed", attach: [variable, "found"] },
    },
  };
}

const DNI = ["dni", { type: "document" }];
const calling = (tool) => ({ tool, params: { dni: "{{dni}}" } });

export const account = (template = "Cuenta {{found.dni}} al día.") =>
  asking("account", "no tengo internet", DNI, template, { middle: calling("account") });

const FLOWS = [
  account(),
  asking("pay", "quiero pagar", DNI, "Pagá en {{found.link}}", { middle: calling("payment") }),
  asking("register", "registrar titular", DNI, "Anoté {{dni}}.", { end: { remember: ["dni"] } }),
  asking("hurry", "reservar visita", DNI, "Reservada.", {
    ask: { timeoutMinutes: 10, timeout: "failed" },
  }),
  asking(
    "pin",
    "cambiar clave",
    ["pin", { type: "text", sensitive: true }],
    "Tu clave es {{pin}}.",
  ),
  asking("zone", "consultar cobertura", DNI, "Zona {{found | first | get:zone}}.", {
    middle: calling("zones"),
  }),
  asking("photo", "enviar comprobante", ["file", { type: "file" }], "Recibido."),
];

export const AGENT = {
  format: 1,
  id: "isp",
  name: "Soporte",
  locale: "es-AR",
  timeZone: "America/Argentina/Buenos_Aires",
  handoffMessage: HANDOFF,
  flows: FLOWS.map(({ id }) => id),
};

/** An agent whose flow asks two more questions while it holds the account. */
export function slow() {
  const flow = { ...account("Cuenta {{found.dni}}, {{found.notes | slice:0:3}}."), id: "slow" };
  const ask = (variable, type, obtained) => {
    flow.variables[variable] = { type };
    flow.nodes[variable] = { ...flow.nodes.ask, variable, prompt: variable, obtained };
    return variable;
  };
  flow.nodes.middle.ok = ask("first", "email", ask("second", "boolean", "reply"));
  return { flows: [flow], agents: [{ ...AGENT, id: "slow", flows: ["slow"] }] };
}

const NOTES_BYTES = { 555: 3 << 20, 556: 20 << 10 };

/**
 * A document that starts with 404 is unknown, and one with 401 has the key echoed. Those with 555
 * and 556 have large accounts. The answers about a document wait while it is held.
 */
export async function startProvider() {
  const holds = new Map();
  const provider = await startMock(async ({ method, url, headers, body }) => {
    const dni = method === "GET" ? url.split("/").at(-1) : JSON.parse(body).dni;
    await holds.get(dni);
    if (dni.startsWith("404")) return { status: 404, body: {} };
    if (dni.startsWith("401")) return { status: 401, body: { refused: headers.authorization } };
    const notes = "x".repeat(NOTES_BYTES[dni.slice(0, 3)] ?? 0);
    return { body: { dni, link: `https://pay.example/${dni}`, notes } };
  });
  const calls = (dni) => provider.requests.filter(({ url, body }) => (url + body).includes(dni));
  return {
    ...provider,
    calls,
    called: (dni) => eventually(() => assert.equal(calls(dni).length, 1)),
    /** Gives the function that lets go. */
    hold(dni) {
      const { promise, resolve } = Promise.withResolvers();
      holds.set(dni, promise);
      return resolve;
    },
  };
}

export async function startWorkspace(provider, options) {
  const server = await startServer(options);
  const headers = { Authorization: "Bearer {{secrets.BILLING}}" };
  const tool = (method, path) => ({
    kind: "http",
    description: path,
    method,
    url: provider.url + path,
    headers,
  });
  const tools = {
    account: tool("GET", "/accounts/{{dni}}"),
    payment: tool("POST", "/payments"),
    zones: { kind: "dataset", description: "Zones", dataset: "zones" },
  };
  await server.install({ secrets: { BILLING: SECRET }, tools, flows: FLOWS, agents: [AGENT] });
  return server;
}

/** Runs a command of `cauce-server` against a server. */
export function command({ url, key }, ...args) {
  const env = { ...process.env, CAUCE_API_KEY: key };
  return new Promise((resolve) => {
    execFile(process.execPath, [SERVER, ...args, "--url", url], { env }, (error, out, errors) =>
      resolve({ code: error?.code ?? 0, output: out + errors }),
    );
  });
}

export const texts = ({ messages }) => messages.map(({ text }) => text);

/** Sends each text in turn, and gives the last answer. */
export async function talk(server, customer, ...lines) {
  let answer;
  for (const line of lines) answer = await server.say("isp", customer, line);
  return answer;
}

/** Waits until a list has that many items, and gives them. */
export function listed(server, path, count = 1) {
  return eventually(async () => {
    const { items } = await server.call("GET", path);
    assert.equal(items.length, count, path);
    return items;
  });
}
