// cargo xtask bench engine [--json]. Each figure is taken in a process of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const root = join(import.meta.dirname, "..");
const flow = JSON.parse(readFileSync(join(root, "tests/cases/no-internet.flow.json"), "utf8"));
const peers = () => import("./engine/peers.js");

/** Every other invoice is overdue. Quarters add exactly in the peers' floating point. */
function customerJson(count) {
  const invoices = Array.from({ length: count }, (_, n) => ({
    id: `F-${10000 + n}`,
    status: n % 2 === 0 ? "overdue" : "paid",
    amount: 12500 + n * 10.25,
    due: `2026-${String((n % 12) + 1).padStart(2, "0")}-10`,
  }));
  return JSON.stringify({ name: "Ana Pérez", pay_link: "https://example.com/36647595", invoices });
}

/** Copies of the example, one after another, up to about `size` nodes. */
function chain(size, maxTurns) {
  const [nodes, variables] = [{ start: { type: "start", next: "ask0" } }, {}];
  const own = structuredClone(flow.nodes);
  delete own.start;
  delete own.done;
  const copies = Math.round(size / 11);
  for (let n = 0; n < copies; n++) {
    const targets = new RegExp(`"(${Object.keys(own).join("|")})"`, "g");
    const copy = JSON.stringify(own).replace(targets, `"$1${n}"`).replace('"done"', `"next${n}"`);
    const next = n + 1 < copies ? { type: "set", next: `ask${n + 1}` } : { type: "end" };
    Object.assign(nodes, JSON.parse(copy.replaceAll("documento", `documento${n}`)), {
      [`next${n}`]: next,
    });
    variables[`documento${n}`] = flow.variables.documento;
  }
  return JSON.stringify({
    ...flow,
    maxTurns,
    variables: { ...flow.variables, ...variables },
    nodes,
  });
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** CPU microseconds for each repetition: warms up, then takes the median of 7 batches of 0.1 s. */
async function measure(batch) {
  const cpu = () => process.cpuUsage().user + process.cpuUsage().system;
  let [count, text] = [8, ""];
  const time = async () => {
    const start = cpu();
    text = await batch(count);
    return Math.max(cpu() - start, 1);
  };
  for (const end = cpu() + 2e6; cpu() < end;) {
    count = Math.ceil(count * Math.min(4, 1e5 / (await time())));
  }
  const samples = [];
  while (samples.length < 7) samples.push((await time()) / count);
  return { time: median(samples), text };
}

/** Measuring the length makes V8 flatten each text, as sending it would. */
function repeat(work) {
  return measure((count) => {
    while (--count) Buffer.byteLength(work());
    return work();
  });
}

function native(engine, size) {
  const args = [engine, flow.nodes.pay.template, `{"customer":${customerJson(size)}}`];
  const run = () =>
    execFileSync(join(root, "dist/bin/templates"), [...args, String((1e6 / (size + 7)) | 0)]);
  const runs = Array.from({ length: 7 }, () => String(run()).split("\n"));
  return { time: median(runs.map(([time]) => Number(time))), text: runs[0][1] };
}

/** Two turns, with the state as text between them and the API's answer as text. */
const jobs = {
  async conversation(size) {
    const { compile } = await import("cauce");
    const [compiled, body] = [compile(flow, { locale: "es-AR" }), customerJson(size)];
    const api = ({ params }) => ({ status: 200, body: params.dni === "36647595" ? body : "null" });
    return measure(async (count) => {
      let text;
      while (count--) {
        const first = await compiled.turn({ text: "no tengo internet" });
        const second = await compiled.turn({ state: first.state, text: "20-36647595-1" }, api);
        text = first.messages[0].text + second.messages[0].text;
        Buffer.byteLength(text);
      }
      return text;
    });
  },
  async xstate(size) {
    const [turn, body] = [(await peers()).xstate(flow), customerJson(size)];
    const api = (dni) => (dni === "36647595" ? body : "null");
    return repeat(() => {
      const first = turn(undefined, "no tengo internet", api);
      return first.reply + turn(first.state, "20-36647595-1", api).reply;
    });
  },
  async template(size) {
    const { initSync, Loaded } = await import("../dist/bench/bench.js");
    initSync({ module: readFileSync(join(root, "dist/bench/bench_bg.wasm")) });
    const loaded = new Loaded(flow.nodes.pay.template, `{"customer":${customerJson(size)}}`);
    return measure((count) => loaded.render(count));
  },
  async handlebars(size) {
    const [{ handlebarsReply }, customer] = [await peers(), JSON.parse(customerJson(size))];
    return repeat(() => handlebarsReply(customer));
  },
  async liquid(size) {
    const [{ liquidReply }, customer] = [await peers(), JSON.parse(customerJson(size))];
    return repeat(() => liquidReply(customer));
  },
  native: (size) => native("cauce", size),
  minijinja: (size) => native("minijinja", size),
  async check(size) {
    const { check } = await import("cauce");
    const text = chain(size);
    const codes = new Set(check(text).problems.map(({ code }) => code));
    assert.deepEqual([...codes], ["too_many_turns", "unverified_customer"]);
    return repeat(() => String(check(text).problems.length));
  },
  /** An agent's whole first turn, in the plugin module, among flows of five examples each. */
  async route(size) {
    const { instantiate } = await import("cauce/plugin");
    const bytes = readFileSync(join(root, "dist/plugin/cauce.wasm"));
    const call = await instantiate(await WebAssembly.compile(bytes));
    const verbs = "cambiar cancelar revisar activar pagar renovar mover ampliar pausar reclamar";
    const things = `factura tarjeta clave antena cuenta reserva entrega póliza cuota línea
      dirección garantía promoción visita portabilidad licencia sucursal tarifa encuesta deuda`;
    const topics = things
      .split(/\s+/)
      .flatMap((it) => verbs.split(" ").map((to) => `${to} la ${it}`));
    const openings = ["quiero", "necesito", "¿cómo hago para", "hola, no puedo", "me ayudan a"];
    const flows = topics.slice(0, size).map((when, n) => {
      return { ...flow, id: `f${n}`, when, examples: openings.map((it) => `${it} ${when}`) };
    });
    const agent = { format: 1, id: "a", name: "a", locale: "es-AR", timeZone: "UTC" };
    const files = Object.fromEntries([
      ["agents/a.json", JSON.stringify({ ...agent, flows: flows.map(({ id }) => id) })],
      ...flows.map((it) => [`flows/${it.id}.json`, JSON.stringify(it)]),
    ]);
    const turn = { ...call("loadAgent", { files }), now: 0, customer: { id: "c" } };
    let n = 0;
    return repeat(() => {
      const message = { text: `buenas tardes, quisiera ${topics[++n % size]} por favor` };
      const [{ reply }] = call("startTurn", { ...turn, input: { message } }).finished;
      assert.equal(reply.trace.runs[0].flow, `f${n % size}`);
      return reply.status;
    });
  },
  async explore(size) {
    const [{ explore }, text] = [await import("cauce"), chain(size, size)];
    // The first time, as a person would meet it.
    const start = process.cpuUsage();
    assert.deepEqual(explore(text).unreached, []);
    const { user, system } = process.cpuUsage(start);
    return { time: user + system };
  },
  /** Runs of two turns and one call, of which every tenth would change. */
  async replay(size) {
    const { replay, simulate } = await import("cauce");
    const lines = Array.from({ length: 1000 }, (_, n) => {
      const mock = { status: n % 10 ? 200 : 404, body: JSON.parse(customerJson(size)) };
      const turns = [{ reading: {} }, { reading: { values: { documento: `${36647595 + n}` } } }];
      const scenario = { locale: "es-AR", mocks: { get_customer: [mock] }, turns };
      const outcomes = simulate(flow, scenario).turns.map((it) => ({
        ...it,
        variables: undefined,
      }));
      return JSON.stringify({ id: `run ${n}`, scenario, outcomes });
    });
    const draft = JSON.stringify(flow).replace("customer_not_found", "unknown_customer");
    const { time } = await repeat(() => {
      const { changed } = [...replay(draft, lines)].at(-1);
      assert.equal(changed, 100);
      return String(changed);
    });
    return { time: time / lines.length };
  },
};

const apart = (job, size) =>
  JSON.parse(execFileSync(process.execPath, [import.meta.filename, job, size]));
const round = (number) => Number(number.toPrecision(3));
const row = (name, ours, peer, unit) => ({
  case: name,
  ours: round(ours),
  peer: round(peer),
  unit,
  ratio: round(peer / ours),
});

function compare(name, job, peerJob, size) {
  const [ours, peer] = [apart(job, size), apart(peerJob, size)];
  assert.equal(ours.text, peer.text);
  return row(name, ours.time, peer.time, "µs");
}

function all() {
  const natives = [3, 200].map((size) => compare("template-native", "native", "minijinja", size));
  const module = gzipSync(readFileSync(join(root, "dist/web/cauce_bg.wasm")), { level: 9 });
  return [
    compare("conversation-3", "conversation", "xstate", 3),
    compare("conversation-200", "conversation", "xstate", 200),
    compare("conversation-2000", "conversation", "xstate", 2000),
    compare("template-3", "template", "handlebars", 3),
    compare("template-200", "template", "liquid", 200),
    compare("template-200-handlebars", "template", "handlebars", 200),
    natives.toSorted((a, b) => a.ratio - b.ratio)[0],
    // These have a limit in place of a peer.
    row("check-500", apart("check", 500).time / 1e3, 10, "ms"),
    row("route-200", apart("route", 200).time, 1000, "µs"),
    row("explore-200", apart("explore", 200).time / 1e3, 1000, "ms"),
    row("replay-run", apart("replay", 3).time, 50, "µs"),
    row("module-size", module.length / 1e3, 900, "kB"),
  ];
}

const [job, size] = process.argv.slice(2);
if (size) console.log(JSON.stringify(await jobs[job](Number(size))));
else if (job === "--json") console.log(JSON.stringify(all()));
else console.table(all());
