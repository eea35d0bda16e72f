// Installs Cauce outside the checkout in each way that users do, and runs the main job with it.
// It needs the registries and compiles for release, so `cargo xtask test` leaves it out:
//
//   npx node --test tests/install/install.js
//
// The git cases install what is committed. CAUCE_TARBALL names a tarball to use instead of packing.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { preview } from "vite";
import { workerConfig } from "../../server/config.js";
import { startWorkerd } from "../../server/workerd.js";
import { client, EXAMPLE, install } from "../../xtask/example.js";
import { launchBrowser } from "../support/browser.js";
import { eventually, QUIET_WRANGLER, temporaryFolder } from "../support/server.js";

const ROOT = join(import.meta.dirname, "../..");
const REPOSITORY = pathToFileURL(ROOT).href;
const RENDER = `render("{{total | money}}", { total: 1500.5 }, { locale: "es-AR" })`;
const RENDERED = "1.500,50";

const env = { ...process.env, ...QUIET_WRANGLER, CAUCE_API_KEY: "install-key" };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8" });
const tool = (name) => join(ROOT, "node_modules/.bin", name);

function project(dependency) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "package.json"), `{"type": "module"}`);
  run(folder, "npm", "install", "--no-audit", "--no-fund", dependency);
  return folder;
}

/** Starts a server, and gives the address that it prints. */
function listening(context, cwd, program, ...args) {
  const child = spawn(program, args, { cwd, env, detached: true });
  const closed = once(child, "close");
  context.after(() => process.kill(-child.pid) && closed);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] ?? assert.fail(output));
}

async function servesTheExample(context, folder) {
  const url = await listening(context, folder, "npx", "--no", "--", "cauce-server", "--port", "0");
  const call = client(url, env.CAUCE_API_KEY);
  await install(call, EXAMPLE);
  const message = { customer: "ana", id: "1", text: "no tengo internet" };
  assert.match((await call("POST", "/v1/agents/isp/messages", message)).messages[0].text, /DNI/);
  assert.equal((await fetch(url)).status, 200);
}

describe("the tarball", () => {
  let folder;
  before(() => {
    const packed = temporaryFolder();
    const pack = () =>
      run(ROOT, "npm", "pack", "--pack-destination", packed).trim().split("\n").at(-1);
    folder = project(process.env.CAUCE_TARBALL ?? join(packed, pack()));
  });

  test("serves the example", (context) => servesTheExample(context, folder));

  test("works in Node", () => {
    writeFileSync(
      join(folder, "script.js"),
      `import { render } from "cauce"; console.log(${RENDER});`,
    );
    assert.equal(run(folder, process.execPath, "script.js").trim(), RENDERED);
  });

  test("works in a Worker", async (context) => {
    const worker = `import { render } from "cauce"; export default { fetch: () => new Response(${RENDER}) };`;
    writeFileSync(join(folder, "worker.js"), worker);
    const options = ["--name", "mine", "--compatibility-date", "2026-12-01", "--outdir", "out"];
    run(folder, tool("wrangler"), "deploy", "worker.js", "--dry-run", ...options);
    const [wasm] = /[\w-]+\.wasm/.exec(run(folder, "ls", "out"));
    const modules = `modules = [(name = "worker.js", esModule = embed "/out/worker.js"),
      (name = "${wasm}", wasm = embed "/out/${wasm}")]`;
    writeFileSync(join(folder, "worker.capnp"), workerConfig("127.0.0.1:0", modules, []));
    const { child, port } = await startWorkerd(join(folder, "worker.capnp"), folder);
    context.after(() => child.kill());
    assert.equal(await (await fetch(`http://127.0.0.1:${port}`)).text(), RENDERED);
  });

  test("works in a Vite page", async (context) => {
    const script = `import { init, render } from "cauce"; await init(); document.title = ${RENDER};`;
    writeFileSync(join(folder, "index.html"), `<script type="module">${script}</script>`);
    run(folder, tool("vite"), "build");
    const server = await preview({ root: folder, preview: { host: "127.0.0.1", port: 0 } });
    const browser = await launchBrowser();
    context.after(() => Promise.all([browser.close(), server.close()]));
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await eventually(async () => assert.equal(await page.title(), RENDERED));
  });
});

describe("from git", () => {
  function cargoInstall(name, program) {
    const root = temporaryFolder();
    run(root, "cargo", "install", "--locked", "--git", REPOSITORY, "--root", root, name);
    return join(root, "bin", program);
  }

  test("npm installs the server", (context) =>
    servesTheExample(context, project(`git+${REPOSITORY}`)));

  test("cargo installs cauce", () => {
    const cauce = cargoInstall("cauce-cli", "cauce");
    const routed = execFileSync(cauce, ["route", EXAMPLE], { input: "no tengo internet\n" });
    assert.equal(String(routed), "no-internet\n");
  });

  test("cargo installs cauce-voice", async (context) => {
    const voice = cargoInstall("cauce-voice", "cauce-voice");
    const url = await listening(
      context,
      temporaryFolder(),
      voice,
      EXAMPLE,
      "--listen",
      "127.0.0.1:0",
    );
    assert.equal((await fetch(`${url}/health`)).status, 200);
  });
});
