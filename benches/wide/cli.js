// The `cauce` command: each figure is a whole run of it.

import assert from "node:assert/strict";
import { temporaryFolder } from "../../tests/support/server.js";
import { writeFiles } from "../../tests/voice/support/host.js";
import { assertSays, assertSound, cauce } from "./world.js";

/** Files outside the workspace, so that only they are read. */
const loose = ({ large, scenario, account }) =>
  writeFiles(temporaryFolder(), {
    "flow.json": large.file,
    "scenario.json": scenario,
    "data.json": `{"found":${account.body}}`,
  });

async function command(world, args, check, input) {
  const { stdout, ms } = await cauce(world, args, input);
  check(stdout);
  return ms;
}

const json = (world, args, check) =>
  command(world, [...args, "--json"], (output) => check(JSON.parse(output)));

function chat(world, lines, answer) {
  const check = (output) => assertSays(JSON.parse(output.trim().split("\n").at(-1)), answer);
  return command(world, ["chat", "--json", "--allow-net", "127.0.0.1"], check, lines.join("\n"));
}

export const cli = {
  "nodes: check": (world) => json(world, ["check", `${world.get(loose)}/flow.json`], assertSound),
  "nodes: explore": (world) =>
    json(world, ["explore", `${world.get(loose)}/flow.json`], ({ unreached }) =>
      assert.deepEqual(unreached, []),
    ),
  "flows: check": (world) => json(world, ["check"], assertSound),
  "flows: test": (world) =>
    json(world, ["test"], ({ passed }) => assert.equal(passed, world.size.flows)),
  "flows: route a message to each"(world) {
    const lines = (field) => world.topics.map((topic) => `${field(topic)}\n`).join("");
    const [said, flows] = [lines(({ say }) => say), lines(({ file }) => file.id)];
    return command(world, ["route"], (output) => assert.equal(output, flows), said);
  },
  "bytes: render"(world) {
    const { template, answer } = world.account;
    const args = ["render", "--data", `${world.get(loose)}/data.json`, template];
    return command(world, args, (output) => assert.equal(output, `${answer}\n`));
  },
  "passages: chat, to its first answer"(world) {
    const { say, answer } = world.nextPassage();
    return chat(world, [say], answer);
  },
  "messages: chat, all of them"(world) {
    const { say, code, zone } = world.zones;
    const lines = Array.from({ length: world.size.messages }, (_, at) => (at % 2 ? code : say));
    return chat(world, lines, zone);
  },
};
