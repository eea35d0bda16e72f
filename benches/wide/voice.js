// `cauce-voice` on the world's folder, with no model. Each figure is the CPU of its process.

import assert from "node:assert/strict";
import { eventually } from "../../tests/support/server.js";
import { Stage } from "../../tests/voice/support/stage.js";
import { cpuOf, timed } from "./world.js";

/** A new host's first call, which is made once since it runs in real time. */
async function firstCall(world) {
  const stage = await new Stage().prepare();
  const { flows, knowledge } = world.agent;
  const files = Object.entries(world.files).filter(([path]) => !path.startsWith("agents/"));
  const agent = { flows, knowledge, model: undefined };
  try {
    const host = await stage.open(agent, { files: Object.fromEntries(files) });
    const [caller, cpu] = [await stage.greeted(), () => cpuOf(host.process.pid)];
    const ask = ({ say, answer }) =>
      timed(cpu, async () => {
        await caller.say(say);
        await eventually(() => assert.ok(caller.heard.some(({ text }) => text.includes(answer))));
      });
    return { start: cpu(), answer: await ask(world.nextPassage()) };
  } finally {
    await stage.close();
  }
}

export const voice = {
  "workspace: start, and greet a call": async (world) => (await world.get(firstCall)).start,
  "passages: that call's first answer": async (world) => (await world.get(firstCall)).answer,
};
