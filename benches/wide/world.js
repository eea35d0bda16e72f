// Everything that the cases of one scale share. Each part is set up when a case first asks for it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { DIST } from "../../tests/support/patched.js";
import { startMock, temporaryFolder } from "../../tests/support/server.js";
import { writeFiles } from "../../tests/voice/support/host.js";
import { generate, scattered } from "./inputs.js";

export async function openWorld(scale) {
  const api = await startMock(({ url }) => ({
    body: url === "/account" ? inputs.account.body : { name: "Ana" },
  }));
  const inputs = generate(scale, api.url);
  const [parts, closers] = [new Map(), [api.stop]];
  const world = {
    ...inputs,
    folder: writeFiles(temporaryFolder(), inputs.files),
    nextTopic: scattered(inputs.topics),
    nextPassage: scattered(inputs.passages),
    /** What `open(world)` gives, which is made only once. */
    get: (open) => parts.get(open) ?? parts.set(open, open(world)).get(open),
    onClose: (close) => closers.unshift(close),
    async close() {
      for (const close of closers) await close();
    },
  };
  return world;
}

/** Milliseconds of CPU that a process and its descendants have used. Linux only. */
export function cpuOf(pid) {
  let total = 0;
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    const read = (name) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, "utf8").split(" ");
    try {
      total += read("schedstat")[0] / 1e6;
      for (const child of read("children").filter(Boolean)) total += cpuOf(child);
    } catch (error) {
      // A thread may end while it is being read.
      if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
    }
  }
  return total;
}

/** How far `clock` moves during `work`. */
export async function timed(clock, work) {
  const start = await clock();
  await work();
  return (await clock()) - start;
}

/** Runs `cauce` in the world's folder, and gives its output and its milliseconds of CPU. */
export async function cauce({ folder }, args, input = "") {
  const script = ["-c", 'TIMEFORMAT="%3U %3S"; time "$0" "$@"', join(DIST, "bin/cauce"), ...args];
  const running = promisify(execFile)("bash", script, { cwd: folder, maxBuffer: 1 << 30 });
  running.child.stdin.end(input);
  const { stdout, stderr } = await running;
  const [user, system] = stderr.trim().split("\n").at(-1).split(" ");
  return { stdout, ms: (Number(user) + Number(system)) * 1000 };
}

/** Asserts that a turn's last message has the expected text. */
export function assertSays({ messages }, expected) {
  assert.ok(messages.at(-1)?.text.includes(expected), `${JSON.stringify(messages)}: ${expected}`);
}

export function assertSound({ problems }) {
  assert.deepEqual(
    problems.filter(({ severity }) => severity === "error"),
    [],
  );
}
