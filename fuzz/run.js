// Fuzzes each target, or those named, for some seconds:
//
//   node fuzz/run.js [--seconds 45] [TARGET…]
//
// The corpus grows in dist/.build/fuzz, where failing inputs are saved too. To repeat one, pass its
// file to the binary with FUZZ_TARGET set.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SEEDS } from "./seeds.js";

const OUTPUT = join(import.meta.dirname, "../dist/.build/fuzz");
// Quick inputs are favoured, or those that use up a limit on work would take all the time.
const FLAGS = ["-entropic_scale_per_exec_time=1", "-timeout=60", "-rss_limit_mb=1024"];

const options = { seconds: { type: "string", default: "45" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

const messages = execFileSync("cargo", ["build", "--message-format=json-render-diagnostics"], {
  cwd: import.meta.dirname,
  stdio: ["ignore", "pipe", "inherit"],
});
const { executable } = JSON.parse(String(messages).trim().split("\n").at(-2));

for (const target of positionals.length ? positionals : Object.keys(SEEDS)) {
  if (!SEEDS[target]) throw new Error(`the targets are ${Object.keys(SEEDS).join(", ")}`);
  const corpus = join(OUTPUT, target);
  mkdirSync(corpus, { recursive: true });
  for (const [index, seed] of SEEDS[target].entries()) {
    const isRaw = typeof seed === "string" || Buffer.isBuffer(seed);
    writeFileSync(join(corpus, `seed-${index}`), isRaw ? seed : JSON.stringify(seed ?? null));
  }
  const limits = [`-max_total_time=${values.seconds}`, `-artifact_prefix=${corpus}-`];
  const { status } = spawnSync(executable, [corpus, ...limits, ...FLAGS], {
    env: { ...process.env, FUZZ_TARGET: target },
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
