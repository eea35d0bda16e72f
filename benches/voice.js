// What a call costs beside Pipecat. Needs Linux, Python 3.11 or 3.12, and two idle cores.
// Our voice detector is WebRTC's and Pipecat's is Silero.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { load } from "./voice/load.js";
import { cauce, pipecat } from "./voice/servers.js";

const { values: flags } = parseArgs({ options: { json: { type: "boolean" } } });

const p95 = (values) => values.toSorted((a, b) => a - b)[Math.floor(0.95 * values.length)];

async function measure(name, starting, work) {
  console.error(`Measuring ${name}`);
  const server = await starting;
  try {
    return await work(server);
  } finally {
    await server.close();
  }
}

async function perCall(server) {
  const one = await load(server, 1, 2);
  assert.equal(one.missed, 0, "the reply was not heard as it should be");
  const { cpu, memory, delays, missed } = await load(server, 10);
  if (missed) console.error(`warning: ${missed} turns got no whole reply, and have no delay`);
  return { cpu: cpu / 10, memory: (memory - one.memory) / 9, delay: p95(delays), missed };
}

const ours = await measure("Cauce", cauce(), perCall);
const peer = await measure("Pipecat", pipecat(), perCall);
const handover = await measure("changes of voice", cauce({ handsOver: true }), async (server) => {
  const { firstDelays, delays, missed } = await load(server, 10, 3);
  assert.equal(missed, 0);
  return p95([...firstDelays, ...delays]);
});
const crowd = await measure("200 calls on one core", cauce(), (server) => {
  for (const [core, pid] of [server.pid, process.pid].entries()) {
    execFileSync("taskset", ["--all-tasks", "--cpu-list", "--pid", String(core), String(pid)]);
  }
  return load(server, 200, 3);
});

assert.equal(ours.missed + crowd.missed, 0, "some of our turns got no whole reply");

const crowdDelay = p95(crowd.delays).toFixed(1);
// The last two are set against their limits, not against Pipecat.
const rows = [
  ["voice-cpu", ours.cpu, peer.cpu, "% of a core"],
  ["voice-memory", ours.memory, peer.memory, "MiB"],
  ["voice-delay", ours.delay, peer.delay, "ms"],
  ["voice-handover", handover, 20, "ms, for the whole turn"],
  [
    "voice-200",
    crowd.cpu,
    100,
    `% of a core; ${crowd.late} late frames, ${crowdDelay} ms of delay`,
  ],
].map(([name, ours, peer, unit]) => {
  const short = (value) => Number(Number(value).toPrecision(3));
  return { case: name, ours: short(ours), peer: short(peer), unit, ratio: short(peer / ours) };
});

if (flags.json) console.log(JSON.stringify(rows, null, 2));
else console.table(rows);
