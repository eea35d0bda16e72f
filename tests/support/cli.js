import { execFile, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = join(import.meta.dirname, "../..");
const binary = join(root, "dist/bin/cauce");

/** A copy of the example, and the command run inside it. */
export function workspace(t) {
  const cwd = mkdtempSync(join(tmpdir(), "cauce-cli-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  cpSync(join(root, "examples/isp"), cwd, { recursive: true });
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  const write = (path, content) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  return {
    read,
    write,
    edit: (path, from, to) => write(path, read(path).replace(from, to)),
    cauce: (...args) => spawnSync(binary, args, { cwd, encoding: "utf8" }),
    /** Pipes `input` in, leaving this process free to serve the command's requests. */
    pipe: (input, args, env = {}) =>
      new Promise((resolve) => {
        const child = execFile(binary, args, { cwd, env }, (_, stdout, stderr) =>
          resolve({ status: child.exitCode, stdout, stderr }),
        );
        child.stdin.end(input);
      }),
  };
}
