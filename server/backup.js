// Copies a whole server, running or not, as it was at one instant.

import { existsSync, readdirSync } from "node:fs";
import { copyFile, mkdir, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { OBJECTS_FOLDER } from "./config.js";
import { whilePaused } from "./control.js";
import { KEYS_FILE } from "./keys.js";

// File times are coarse, so a file this fresh may change again and look the same.
const SETTLED_MS = 2000;

/**
 * Most of the copying is done while the server runs; it pauses only for what changed meanwhile.
 * @param {string} data
 * @param {string} folder
 */
export async function backUp(data, folder) {
  if (!existsSync(join(data, KEYS_FILE))) throw new Error(`${data} holds no server's data`);
  await prepare(folder);
  const started = Date.now();
  const early = await databases(data);
  for (const file of early) await copy(file, data, folder).catch(unlessGone);

  await whilePaused(data, async () => {
    const current = await databases(data);
    const catchUp = async (/** @type {string} */ file) => {
      const { mtimeMs } = await stat(join(data, file));
      if (!early.has(file) || mtimeMs > started - SETTLED_MS) await copy(file, data, folder);
    };
    await Promise.all([...current].map(catchUp));
    for (const file of early) if (!current.has(file)) await rm(join(folder, file), { force: true });
  });
  // Last, so that a backup that was cut short cannot be restored.
  await copy(KEYS_FILE, data, folder);
}

/**
 * @param {string} folder
 * @param {string} data
 */
export async function restore(folder, data) {
  if (!existsSync(join(folder, KEYS_FILE))) throw new Error(`${folder} is not a whole backup`);
  await prepare(data);
  for (const file of [KEYS_FILE, ...(await databases(folder))]) await copy(file, folder, data);
}

/** @param {string} destination */
async function prepare(destination) {
  if (existsSync(destination) && readdirSync(destination).length > 0) {
    throw new Error(`${destination} is not empty: name a new folder`);
  }
  await mkdir(join(destination, OBJECTS_FOLDER), { recursive: true, mode: 0o700 });
}

/**
 * Each SQLite file and its log. The log's index (-shm) is rebuilt on opening.
 * @param {string} data
 */
async function databases(data) {
  const names = await readdir(join(data, OBJECTS_FOLDER), { recursive: true });
  const kept = names.filter((name) => /\.sqlite(-wal|-journal)?$/.test(name));
  return new Set(kept.map((name) => join(OBJECTS_FOLDER, name)));
}

/**
 * @param {string} file
 * @param {string} from
 * @param {string} to
 */
async function copy(file, from, to) {
  await mkdir(dirname(join(to, file)), { recursive: true });
  await copyFile(join(from, file), join(to, file));
}

/** @param {NodeJS.ErrnoException} error A log disappears when its object goes to sleep. */
function unlessGone(error) {
  if (error.code !== "ENOENT") throw error;
}
