// Cauce and the floor, each on a workerd of its own.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workerConfig } from "../../server/config.js";
import { startWorkerd } from "../../server/workerd.js";
import { DIST } from "../../tests/support/patched.js";
import { startServer, temporaryFolder } from "../../tests/support/server.js";
import { ASK } from "./load.js";

const SECRET_KEY = "a key for benchmarks alone";

function flow(id, middle, template) {
  const ask = {
    type: "collect",
    variable: "dni",
    prompt: ASK,
    obtained: "middle",
    missing: "fail",
  };
  return {
    format: 1,
    id,
    when: "El cliente se quedó sin internet",
    examples: ["no tengo internet", "se me cortó la conexión"],
    variables: { dni: { type: "document" }, customer: { type: "object" } },
    nodes: {
      start: { type: "start", next: "ask" },
      ask,
      middle,
      thank: { type: "reply", template, next: "end" },
      end: { type: "end" },
      fail: { type: "escalate", reason: "failed" },
    },
  };
}

export async function startCauce(api, env = {}) {
  const server = await startServer({ env: { CAUCE_SECRET_KEY: SECRET_KEY, ...env } });
  const branches = [{ id: "ok", if: { var: "dni", op: "ne", value: "0" }, next: "thank" }];
  const call = { tool: "customer", params: { dni: "{{dni}}" }, saveAs: "customer" };
  const flows = [
    flow("plain", { type: "condition", branches, default: "fail" }, "Gracias, anoté {{dni}}."),
    flow(
      "lookup",
      { type: "action", ...call, ok: "thank", error: "fail" },
      "Gracias, {{customer.name}}.",
    ),
  ];
  const agent = {
    format: 1,
    name: "Soporte",
    locale: "es-AR",
    timeZone: "America/Argentina/Buenos_Aires",
  };
  await server.install({
    tools: {
      customer: { kind: "http", description: "", method: "GET", url: `${api}/customers/{{dni}}` },
    },
    flows,
    agents: flows.map(({ id }) => ({ ...agent, id, flows: [id] })),
  });
  return server;
}

/** Stops a server, and gives the way to start its workerd alone. */
export async function bareCauce(server) {
  await server.stop();
  const variables = { CAUCE_API_KEY: server.key, CAUCE_SECRET_KEY: SECRET_KEY };
  return () => launch(join(server.data, "edge.capnp"), DIST, variables, server.key);
}

/** The way to start the floor, always on the same data. */
export function bareFloor(api) {
  const [data, key] = [temporaryFolder(), "floor"];
  mkdirSync(join(data, "objects"));
  const worker = `
    modules = [(name = "floor.js", esModule = embed "/floor.js")],
    bindings = [(name = "CUSTOMERS", durableObjectNamespace = "Customer"),
      (name = "KEY", text = "${key}"), (name = "API", text = "${api}")],
    durableObjectNamespaces = [(className = "Customer", uniqueKey = "floor", enableSql = true)],
    durableObjectStorage = (localDisk = "objects")`;
  const services = [
    `(name = "objects", disk = (path = "objects", writable = true))`,
    `(name = "internet", network = (allow = ["127.0.0.1/32"]))`,
  ];
  writeFileSync(join(data, "floor.capnp"), workerConfig("127.0.0.1:0", worker, services));
  return () => launch(join(data, "floor.capnp"), import.meta.dirname, {}, key);
}

async function launch(config, modules, variables, key) {
  const { child, port, exited } = await startWorkerd(config, modules, variables);
  const stop = () => child.kill("SIGKILL") && exited;
  return { url: `http://127.0.0.1:${port}`, key, process: child, stop };
}

/** The most memory that a process and its descendants have held, in MB. Linux only. */
export function peakMemory(pid) {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ");
  return children.filter(Boolean).reduce((sum, child) => sum + peakMemory(child), own);
}
