// `cauce-server` as an operator meets it, and the other ways to run the Worker.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { patched } from "../support/patched.js";
import {
  eventually,
  QUIET_WRANGLER,
  SERVER,
  startServer,
  temporaryFolder,
} from "../support/server.js";
import { startProvider, startWorkspace, talk } from "./workspace.js";

const ROOT = join(import.meta.dirname, "../..");

const provider = await startProvider();
const server = await startWorkspace(provider);
after(() => Promise.all([server.stop(), provider.stop()]));

function run(args, env) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      args,
      { cwd: ROOT, env: { ...process.env, ...env } },
      (error, out, errors) => resolve({ code: error?.code ?? 0, output: out + errors }),
    );
  });
}

describe("the server", { concurrency: 2 }, () => {
  test("a mistake in starting it gets one line", async () => {
    const stopped = await startServer();
    await stopped.stop();
    const fresh = ["--data", temporaryFolder()];
    for (const [args, code, cause, env] of [
      [["--port", new URL(server.url).port, ...fresh], 1, /port \d+ is in use/],
      [["--port", "0", "--data", server.data], 1, /another server is using/],
      [
        ["--port", "0", "--data", stopped.data],
        1,
        /not the key/,
        { CAUCE_SECRET_KEY: "another key altogether" },
      ],
      [["--port", "0", ...fresh], 1, /at least 16/, { CAUCE_SECRET_KEY: "short" }],
      [["--allow-net", "10.0.0.0/99"], 2, /takes a range/],
      [["restore", "backup.gz"], 2, /set CAUCE_API_KEY/, { CAUCE_API_KEY: "" }],
    ]) {
      const result = await run([SERVER, ...args], env);
      assert.match(result.output, cause);
      assert.deepEqual([result.code, result.output.trim().split("\n").length], [code, 1]);
    }
  });

  test("without --allow-net a tool cannot reach loopback", async (context) => {
    const guarded = await startWorkspace(provider, { args: [] });
    context.after(() => guarded.stop());
    const { status, trace } = await talk(guarded, "guarded", "no tengo internet", "30000003");
    assert.equal(status, "escalated");
    assert.match(JSON.stringify(trace), /--allow-net/);
    assert.deepEqual(provider.calls("30000003"), []);
  });

  test("a failure is answered in the caller's language, and logged in English", async (context) => {
    const env = patched(`callObject = () => Promise.reject(new Error("internal error"));`);
    const broken = await startServer({ env });
    context.after(() => broken.kill());
    const headers = { "accept-language": "es" };
    const { status, body } = await broken.request("GET", "/v1/flows", { headers });
    assert.deepEqual([status, /almacenamiento/.test(body.detail)], [503, true]);
    await eventually(() =>
      assert.match(broken.logs(), /request_failed.*list_flows.*storage failed/),
    );
  });

  test("the development server answers the example's customer in the terminal", async (context) => {
    const dev = spawn(
      process.execPath,
      ["xtask/dev.js", "--port", "0", "--data", temporaryFolder()],
      { cwd: ROOT },
    );
    const closed = once(dev, "close");
    context.after(() => dev.kill() && closed);
    let output = "";
    for (const stream of [dev.stdout, dev.stderr]) stream.on("data", (text) => (output += text));
    dev.stdin.end("no tengo internet\n36647595\n");
    await eventually(() =>
      assert.match(output, /isp> ¿Me pasás el DNI.*\nisp> Ana, hay 2 factura/),
    );
  });

  test("wrangler accepts both Workers", async () => {
    for (const config of ["wrangler.toml", "server/media/wrangler.toml"]) {
      const args = ["deploy", "--dry-run", "--config", config, "--outdir", temporaryFolder()];
      const { code, output } = await run(
        ["node_modules/wrangler/bin/wrangler.js", ...args],
        QUIET_WRANGLER,
      );
      assert.equal(code, 0, output);
    }
  });
});
