// A real `cauce-server` on a folder of its own, with a client.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { replayEveryRun } from "./replay.js";

export const SERVER = fileURLToPath(new URL("../../server/main.js", import.meta.url));

/** Keeps wrangler off the network. */
export const QUIET_WRANGLER = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "cauce-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  process.setMaxListeners(process.getMaxListeners() + 1);
  return folder;
}

export async function startServer(options = {}) {
  const server = new Server(options);
  await server.restart();
  return server;
}

class Server {
  #port = 0;
  #output = "";
  #launch;
  #closed;

  constructor({
    args = ["--allow-net", "127.0.0.0/8"],
    data = temporaryFolder(),
    env = {},
    key = `test-${randomUUID()}`,
  }) {
    this.data = data;
    this.key = key;
    this.#launch = () =>
      spawn(process.execPath, [SERVER, "--port", this.#port, "--data", data, ...args], {
        env: { ...process.env, CAUCE_API_KEY: key, ...env },
        // A group of its own, so that one signal reaches workerd at the same instant.
        detached: true,
      });
  }

  /** Starts it again on the same port and data, after `kill -9` if it is running. */
  async restart() {
    await this.kill();
    const child = (this.process = this.#launch());
    this.#closed = once(child, "close");
    process.once("exit", () => child.kill("SIGKILL"));
    process.setMaxListeners(process.getMaxListeners() + 1);
    const from = this.#output.length;
    this.url = await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding("utf8").on("data", (text) => {
          this.#output += text;
          const url = /listening on (\S+)\n/.exec(this.#output.slice(from, from + 4096))?.[1];
          if (url) resolve(url);
        });
      }
      child.on("close", () => reject(new Error(`the server stopped:\n${this.#output}`)));
    });
    this.#port = new URL(this.url).port;
  }

  async kill() {
    const child = this.process;
    if (child?.exitCode === null && !child.signalCode) process.kill(-child.pid, "SIGKILL");
    await this.#closed;
  }

  /** In a test, but not in a benchmark, it first replays every run that it has stored. */
  async stop() {
    const isRunning = this.process.exitCode === null && !this.process.signalCode;
    try {
      if (isRunning && process.env.NODE_TEST_CONTEXT) return await replayEveryRun(this);
    } finally {
      await this.kill();
    }
  }

  logs() {
    return this.#output;
  }

  async request(method, path, { body, key = this.key, headers } = {}) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(this.url + path, {
      method,
      redirect: "manual",
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(!isRaw && { "content-type": "application/json" }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = text && response.headers.get("content-type")?.includes("json");
    const { status } = response;
    return { status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  async call(method, path, body) {
    const response = await this.request(method, path, { body });
    if (response.status < 300) return response.body;
    throw new Error(`${method} ${path}: ${response.status} ${response.text}`);
  }

  /** Saves a workspace's files and publishes its flows. */
  async install({ secrets = {}, tools = {}, flows = [], agents = [] }) {
    for (const [name, value] of Object.entries(secrets)) {
      await this.call("PUT", `/v1/secrets/${name}`, { value });
    }
    for (const [name, tool] of Object.entries(tools)) {
      await this.call("PUT", `/v1/tools/${name}`, tool);
    }
    for (const flow of flows) {
      await this.call("PUT", `/v1/flows/${flow.id}`, flow);
      await this.call("POST", `/v1/flows/${flow.id}/publish`);
    }
    for (const agent of agents) await this.call("PUT", `/v1/agents/${agent.id}`, agent);
  }

  say(agent, customer, text, more = {}) {
    const message = { customer, id: randomUUID(), text, ...more };
    return this.call("POST", `/v1/agents/${agent}/messages`, message);
  }
}

/** Repeats `attempt` until it stops throwing, and gives its result. */
export async function eventually(attempt, timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** An HTTP service on loopback. `answer` gets each request and gives `{status, headers, body}`. */
export async function startMock(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const { method, url } = incoming;
    const request = { method, url, headers: incoming.headers, body: bytes.toString(), bytes };
    requests.push(request);
    const { status = 200, headers, body = "" } = (await answer(request)) ?? {};
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
