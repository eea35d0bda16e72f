// Chat and calls together for some minutes, to see whether memory stays flat. Linux only, and left
// out of `cargo xtask test`:
//
//   SOAK_SECONDS=120 npx node tests/limits/soak.js
//
// Every chat is a new customer and every call a new call, so whatever is kept of either adds up.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startProvider, startWorkspace, talk, texts } from "../edge/workspace.js";
import { eventually } from "../support/server.js";
import { SECRETS } from "../voice/support/host.js";
import { staged } from "../voice/support/stage.js";
import { memory } from "./memory.js";

const SECONDS = Number(process.env.SOAK_SECONDS ?? 120);
const SAMPLES = 12;
const [CHATS_A_SECOND, CALLS_AT_ONCE] = [5, 6];
const ALLOWED_GROWTH = 1.1;
const ANSWER = "Ya lo reviso.";

staged("memory is flat under chat and calls", async (stage, t) => {
  const provider = await startProvider();
  const server = await startWorkspace(provider);
  t.after(() => Promise.all([server.stop(), provider.stop()]));
  await server.install({ secrets: SECRETS, agents: [stage.agent({ voice: { recording: true } })] });
  const host = await stage.launch(["--server", server.url, "--key", server.key]);
  stage.openAi.otherwise = ANSWER;

  const done = { chats: 0, calls: 0 };
  let [isOver, document] = [false, 30_000_000];
  async function chat() {
    const dni = String(document++);
    const [answer] = await Promise.all([talk(server, dni, "no tengo internet", dni), sleep(1000)]);
    assert.deepEqual(texts(answer), [`Cuenta ${dni} al día.`]);
    done.chats++;
  }
  async function call() {
    const caller = await stage.greeted();
    await caller.say("tengo un problema");
    await caller.hears(`ana: ${ANSWER}`);
    caller.hangUp();
    done.calls++;
  }
  async function repeat(job) {
    while (!isOver) await job();
  }
  const samples = [];
  async function sample() {
    await sleep((1000 * SECONDS) / SAMPLES);
    samples.push({ ...done, server: memory(server.process.pid), voice: memory(host.process.pid) });
    isOver ||= samples.length === SAMPLES;
  }

  const jobs = [sample, ...Array(CHATS_A_SECOND).fill(chat), ...Array(CALLS_AT_ONCE).fill(call)];
  await Promise.all(jobs.map(repeat)).finally(() => {
    isOver = true;
    console.table(samples);
  });
  await eventually(async () => assert.equal(await host.metric("undelivered_records"), 0));
  // The first third warms up.
  for (const part of ["server", "voice"]) {
    const peak = (from, to) => Math.max(...samples.slice(from, to).map((one) => one[part]));
    const [middle, last] = [peak(SAMPLES / 3, -SAMPLES / 3), peak(-SAMPLES / 3)];
    assert.ok(last <= middle * ALLOWED_GROWTH, `the ${part} grew from ${middle} to ${last} MiB`);
  }
});
