// `cargo xtask bench wide`:  node benches/wide.js [--json] [--scale 1] [PATTERN…]
// Every interface at the sizes of wide/inputs.js, and at a tenth of them, in milliseconds of CPU.
// A case is named for what grows, takes a world, asserts its result and gives its time.

import { parseArgs } from "node:util";
import { median } from "./edge/load.js";
import { cli } from "./wide/cli.js";
import { editor } from "./wide/editor.js";
import { npm, plugin } from "./wide/embedded.js";
import { channels, http, mcp } from "./wide/http.js";
import { voice } from "./wide/voice.js";
import { openWorld } from "./wide/world.js";

const INTERFACES = { cli, npm, plugin, http, channels, mcp, editor, voice };
const MOST_ROUNDS = 15;
/** A case is repeated for about this long, after a first round that may have to set things up. */
const CASE_MS = 1000;

const options = { json: { type: "boolean" }, scale: { type: "string", default: "1" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const wanted = new RegExp(positionals.join("|"), "i");

/** The median in each world, taken by turns so that both meet the same noise. */
async function measure(run, worlds) {
  const samples = worlds.map(() => []);
  async function round() {
    for (const [index, world] of worlds.entries()) samples[index].push(await run(world));
  }
  await round();
  const end = performance.now() + CASE_MS - samples.at(-1)[0];
  while (samples[0].length < MOST_ROUNDS && performance.now() < end) await round();
  return samples.map(median);
}

const worlds = await Promise.all([values.scale / 10, Number(values.scale)].map(openWorld));
const rows = [];
const print = (...cells) => values.json || console.log(`| ${cells.join(" | ")} |`);
print("Case", "A tenth, ms", "Full size, ms", "Growth");
print("---", "---", "---", "---");
for (const [through, cases] of Object.entries(INTERFACES)) {
  for (const [job, run] of Object.entries(cases)) {
    const name = `${through}, ${job}`;
    if (!wanted.test(name)) continue;
    try {
      const [tenth, full] = await measure(run, worlds);
      const figures = [tenth, full, full / tenth].map((it) => Number(it.toPrecision(2)));
      rows.push({ case: name, tenth: figures[0], full: figures[1], growth: figures[2] });
      print(name, ...figures);
    } catch (error) {
      console.error(`${name} failed: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
await Promise.all(worlds.map((world) => world.close()));
if (values.json) console.log(JSON.stringify(rows));
