// The npm package and the plugin module, in this process.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, compile, explore, simulate } from "cauce";
import { instantiate } from "cauce/plugin";
import { DIST } from "../../tests/support/patched.js";
import { assertSays, assertSound, timed } from "./world.js";

const cpu = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const here = (work) => timed(cpu, work);

const largeText = ({ files }) => files["flows/large.json"];
const accountFlow = ({ account }) => compile(account.file);

export const npm = {
  "nodes: check": (world) => here(() => assertSound(check(largeText(world)))),
  "nodes: simulate to the end": (world) =>
    here(() => assertSays(simulate(largeText(world), world.scenario).turns.at(-1), "Listo.")),
  "nodes: explore": (world) =>
    here(() => assert.deepEqual(explore(largeText(world)).unreached, [])),
  "bytes: two turns": (world) =>
    here(async () => {
      const [flow, { say, body, answer }] = [world.get(accountFlow), world.account];
      const first = await flow.turn({ text: say }, () => ({ status: 200, body }));
      assertSays(first, answer);
      assertSays(await flow.turn({ state: first.state, text: "sí" }), "Gracias, Ana.");
    }),
};

const module = await WebAssembly.compile(readFileSync(join(DIST, "plugin/cauce.wasm")));

/** Loads the agent, and gives the way to take a new customer's first turn. */
async function loaded({ files, account }) {
  const call = await instantiate(module);
  const texts = Object.entries(files).filter(([path]) => !path.startsWith("data/"));
  const agent = call("loadAgent", { files: Object.fromEntries(texts), allowNet: "127.0.0.1" });
  return ({ say, answer }) => {
    const input = { message: { text: say } };
    let activity = call("startTurn", { ...agent, now: 0, customer: { id: "c" }, input });
    for (const { id } of activity.effects) {
      const event = { id, type: "done", status: 200 };
      activity = call("deliver", { now: 0, event }, account.body);
    }
    assertSays(activity.finished[0].reply, answer);
  };
}

const warmTurn = (pick) => async (world) => {
  const turn = await world.get(loaded);
  turn(world.nextPassage());
  return here(() => turn(pick(world)));
};

export const plugin = {
  "flows and passages: load, and answer": (world) =>
    here(async () => (await loaded(world))(world.nextPassage())),
  "flows: a turn": warmTurn((world) => world.nextTopic()),
  "passages: a turn": warmTurn((world) => world.nextPassage()),
  "bytes: a turn": warmTurn((world) => world.account),
};
