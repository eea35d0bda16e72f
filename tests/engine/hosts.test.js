// Every case gives the same answer on every host.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { parse, stringify } from "cauce/json";
import { build } from "esbuild";
import { launchBrowser } from "../support/browser.js";
import { answerAll } from "./answer.js";
import { corpus } from "./corpus.js";

const root = join(import.meta.dirname, "../..");
const scratch = mkdtempSync(join(tmpdir(), "cauce-hosts-"));
after(() => rmSync(scratch, { recursive: true }));

const requests = stringify(corpus.map(({ operation, input }) => ({ operation, input })));
const expected = parse(answerAll(requests));
const wasm = join(root, "dist/web/cauce_bg.wasm");

async function bundle(conditions) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "answer.js")],
    external: ["*.wasm"],
    conditions,
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

test("in Node, every case passes", async (t) => {
  for (const [position, { name, verify }] of corpus.entries()) {
    await t.test(name, () => verify(expected[position]));
  }
});

test("Chromium agrees", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const files = {
    "/": { contentType: "text/html", body: "" },
    "/answer.js": { contentType: "text/javascript", body: await bundle([]) },
    "/cauce_bg.wasm": { contentType: "application/wasm", path: wasm },
  };
  await page.route("**", (route) => route.fulfill(files[new URL(route.request().url()).pathname]));
  await page.goto("http://localhost/");
  const answers = await page.evaluate(async (requests) => {
    const { init, answerAll } = await import("/answer.js");
    await init();
    return answerAll(requests);
  }, requests);
  assert.deepEqual(parse(answers), expected);
});

test("workerd agrees", async () => {
  save("answer.js", await bundle(["workerd"]));
  save("requests.txt", requests);
  copyFileSync(wasm, join(scratch, "cauce.wasm"));
  save(
    "main.js",
    `import { answerAll } from "js/answer.js";
     import requests from "requests";
     export default { test: () => console.log(answerAll(requests)) };`,
  );
  const config = save(
    "config.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
     const config :Workerd.Config = (services = [(name = "cases", worker = (
       compatibilityDate = "2026-12-01",
       modules = [
         (name = "main.js", esModule = embed "main.js"),
         (name = "js/answer.js", esModule = embed "answer.js"),
         (name = "web/cauce_bg.wasm", wasm = embed "cauce.wasm"),
         (name = "requests", text = embed "requests.txt")]))]);`,
  );
  const workerd = join(root, "node_modules/.bin/workerd");
  const output = execFileSync(workerd, ["test", config], { encoding: "utf8", stdio: "pipe" });
  assert.deepEqual(parse(output), expected);
});

function python(args, input) {
  const packages = join(root, "dist/.build/python");
  if (!existsSync(join(packages, "wasmtime"))) {
    execFileSync("python3", [
      "-m",
      "pip",
      "install",
      "-q",
      "--target",
      packages,
      "wasmtime==51.0.0",
    ]);
  }
  const PYTHONPATH = [packages, join(root, "examples/python")].join(delimiter);
  const env = { ...process.env, PYTHONPATH, PYTHONUTF8: "1" };
  return execFileSync("python3", args, { cwd: root, encoding: "utf8", env, input });
}

test("wasmtime agrees, with a module that imports nothing", () => {
  const plugin = join(root, "dist/plugin/cauce.wasm");
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(plugin))), []);
  const lines = corpus.map(({ operation, input }) => `${operation} ${stringify(input)}`);
  const output = python(["tests/engine/answer.py", plugin], lines.join("\n"));
  const answers = output.trimEnd().split("\n").map(parse);
  const brief = ({ ok, error }) => (error ? { error: error.message } : { ok });
  assert.deepEqual(answers.map(brief), expected);
});

test("the Python example holds a conversation", () => {
  const files = ["dist/plugin/cauce.wasm", "examples/isp/flows/no-internet.json"];
  assert.match(python(["examples/python/cauce.py", ...files]), /Ana, hay 1 .* por \$15\.300,50\./);
});

const commands = {
  render: ({ template, data, locale, timeZone }) => {
    const options = ["--locale", locale, "--time-zone", timeZone];
    return [...options, "--data", save("data.json", stringify(data)), "--", template];
  },
  check: ({ flow }) => [save("flow.json", flow), "--json"],
  simulate: ({ flow, flows = [], scenario }) => {
    mkdirSync(join(scratch, "flows"), { recursive: true });
    for (const other of flows) save(`flows/${other.id}.json`, stringify(other));
    const workspace = flows.length > 0 ? ["--workspace", scratch] : [];
    const files = [save("flow.json", flow), save("scenario.json", stringify(scenario))];
    return [...files, ...workspace, "--json"];
  },
};

test("the native command agrees", () => {
  for (const [position, { name, operation, input }] of corpus.entries()) {
    const args = [operation, ...commands[operation](input)];
    const { stdout, status } = spawnSync(join(root, "dist/bin/cauce"), args, { encoding: "utf8" });
    const { ok, error } = expected[position];
    if (error) assert.deepEqual([status, stdout], [1, ""], name);
    else if (operation === "check") assert.deepEqual(parse(stdout).problems, ok.problems, name);
    else assert.deepEqual(operation === "render" ? stdout.slice(0, -1) : parse(stdout), ok, name);
  }
});
