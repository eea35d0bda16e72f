// The editor in Chromium against the real Worker: an edit and a drag on a 200-node flow, and the
// script that the first screen loads. The "peer" of each case is its budget: 50 ms, for a
// keystroke's whole work, is what browsers call a long task.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { launchBrowser } from "../tests/support/browser.js";
import {
  button,
  centerOf,
  field,
  node,
  problems,
  say,
  simulator,
} from "../tests/support/canvas.js";
import { startServer } from "../tests/support/server.js";

const STAGES = Number(process.env.STAGES ?? 66);
const FRAME_MS = 1000 / 60;

/** A start, a question, an end and three nodes a stage. A conversation goes through two of each three. */
function largeFlow() {
  const nodes = { start: { type: "start", next: "ask" }, done: { type: "end" } };
  const variables = { amount: { type: "number" } };
  for (let stage = 0; stage < STAGES; stage++) {
    const next = stage + 1 < STAGES ? `test_${stage + 1}` : "done";
    const branch = {
      id: "large",
      if: { var: "amount", op: "gt", value: 1000 + stage },
      next: `out_${stage}`,
    };
    const template = `Paso ${stage}: {{amount | plus:${stage} | money}}`;
    nodes[`test_${stage}`] = { type: "condition", branches: [branch], default: `say_${stage}` };
    nodes[`say_${stage}`] = { type: "reply", template, wait: stage % 22 === 21, next };
    nodes[`out_${stage}`] = { type: "escalate", reason: "large_amount", attach: ["amount"] };
  }
  nodes.ask = {
    type: "collect",
    variable: "amount",
    prompt: "¿Cuánto?",
    obtained: "test_0",
    missing: "done",
  };
  return { format: 1, id: "large", when: "Siempre", variables, nodes };
}

/** Runs in the page before its scripts, and adds up the time spent inside WebAssembly. */
function timeEngine() {
  window.engineMs = 0;
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const { module, instance } = await instantiate(...given);
    const timed =
      (work) =>
      (...values) => {
        const started = performance.now();
        const result = work(...values);
        window.engineMs += performance.now() - started;
        return result;
      };
    const entries = Object.entries(instance.exports);
    const exports = entries.map(([name, item]) => [
      name,
      typeof item === "function" ? timed(item) : item,
    ]);
    return { module, instance: { exports: Object.fromEntries(exports) } };
  };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The main thread's CPU time for each run of `gesture`: script, style, layout and paint. */
async function measure(page, times, gesture) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function clocks() {
    const engine = await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => done(window.engineMs))),
    );
    const { metrics } = await devtools.send("Performance.getMetrics");
    return { engine, thread: metrics.find(({ name }) => name === "TaskDuration").value * 1000 };
  }
  const readings = [await clocks()];
  for (let run = 0; run < times; run++) {
    await gesture(run);
    readings.push(await clocks());
  }
  const spent = (clock) =>
    median(readings.slice(1).map((now, run) => now[clock] - readings[run][clock]));
  return { engine: spent("engine"), thread: spent("thread") };
}

async function firstScreenKilobytes(page, server) {
  const scripts = [];
  page.on("response", (response) => /\.(js|wasm)$/.test(response.url()) && scripts.push(response));
  await page.goto(`${server.url}/#/key/${server.key}`);
  await page.getByRole("link", { name: "large" }).waitFor();
  const bodies = await Promise.all(scripts.map((response) => response.body()));
  return bodies.reduce((total, body) => total + gzipSync(body).length, 0) / 1000;
}

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
try {
  await server.call("PUT", "/v1/flows/large", largeFlow());
  const page = await browser.newPage({
    locale: "es-AR",
    viewport: { width: 1920, height: 1080 },
    reducedMotion: "reduce",
  });
  await page.addInitScript(timeEngine);
  const firstScreen = await firstScreenKilobytes(page, server);

  await page.getByRole("link", { name: "large" }).click();
  await button(page, "Simular").click();
  await say(page, "hola", "150", "sigo", "sigo");
  await simulator(page).getByTitle("Ver el turno 1 en el lienzo").click();
  await node(page, "ask").click();
  await field(page, "Pregunta").press("End");
  const edit = await measure(page, 40, () => page.keyboard.press("a"));
  await simulator(page)
    .getByText(`¿Cuánto?${"a".repeat(40)}`)
    .waitFor();
  await page.keyboard.insertText("{{nothing}}");
  await problems(page).getByText("«nothing»").waitFor();

  const { x, y } = await centerOf(node(page, "ask"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  const drag = await measure(page, 60, (run) => page.mouse.move(x + 3 * run, y));
  await page.mouse.up();
  assert.ok((await centerOf(node(page, "ask"))).x > x + 150);

  const rows = [
    ["edit-engine", edit.engine, 16, "ms"],
    ["edit-page", edit.thread, 50, "ms"],
    ["drag-frame", drag.thread, FRAME_MS, "ms"],
    ["first-screen", firstScreen, 300, "kB"],
  ].map(([name, ours, peer, unit]) => {
    const round = (value) => Number(value.toFixed(1));
    return { case: name, ours: round(ours), peer: round(peer), unit, ratio: round(peer / ours) };
  });
  if (process.argv.includes("--json")) console.log(JSON.stringify(rows, null, 2));
  else console.table(rows);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
