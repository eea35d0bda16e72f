// Runs a workerd process that cannot outlive this one.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

// Our end of standard input closes however we die, kill -9 included. The subshell waits for that.
const WATCHED = 'exec 4<&0; (read -r _ <&4; kill -9 $$) >/dev/null 2>&1 3>&- & exec "$@" 4<&-';

/**
 * Resolves once it is listening.
 * @param {string} config The path of its configuration, in whose folder it runs.
 * @param {string} modules The folder in which the configuration's `embed` paths start.
 * @param {Record<string, string>} [variables] For `fromEnvironment` bindings.
 */
export async function startWorkerd(config, modules, variables = {}) {
  const binary = createRequire(import.meta.url)("workerd").default;
  const args = ["serve", config, "--import-path", modules, "--control-fd=3"];
  const child = spawn("sh", ["-c", WATCHED, "sh", binary, ...args], {
    cwd: dirname(config),
    env: { ...process.env, ...variables },
    stdio: ["pipe", "inherit", "inherit", "pipe"],
  });
  const exited = once(child, "exit").then(([code, signal]) => String(signal ?? `status ${code}`));
  const control = /** @type {import("node:stream").Readable} */ (child.stdio[3]);
  for await (const line of createInterface({ input: control })) {
    /** @type {{event: string, port: number}} */
    const { event, port } = JSON.parse(line);
    if (event === "listen") return { child, port, exited };
  }
  throw new Error(`workerd did not start (${await exited})`);
}
