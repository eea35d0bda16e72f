// Unix sockets in the data folder. A socket's path may hold only about 100 bytes, so each is named
// from inside its folder.

import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";

/**
 * @param {string} folder
 * @param {string} name
 */
export async function listenIn(folder, name) {
  rmSync(join(folder, name), { force: true });
  const server = inside(folder, () => createServer().listen(name).unref());
  await once(server, "listening");
  return server;
}

/**
 * @param {string} folder
 * @param {string} name
 */
export function connectIn(folder, name) {
  return inside(folder, () => connect(name));
}

/**
 * @template T
 * @param {string} folder
 * @param {() => T} work
 */
function inside(folder, work) {
  const before = process.cwd();
  process.chdir(folder);
  try {
    return work();
  } finally {
    process.chdir(before);
  }
}
