// The server's two keys: from the environment, or generated once and kept with the data.

import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const KEYS_FILE = "keys.json";
const SHORTEST_KEY = 16;

/**
 * @typedef {object} Saved
 * @property {number} format
 * @property {string} [apiKey]
 * @property {string} [secretKey]
 * @property {string} [secretKeyHash] Tells a wrong key before it meets the data.
 */

/**
 * `save` is for once the server is up, so that a key is never kept without having been shown.
 * @param {string} data
 * @param {NodeJS.ProcessEnv} environment
 */
export function loadKeys(data, environment) {
  const path = join(data, KEYS_FILE);
  /** @type {Saved} */
  const saved = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { format: 1 };
  if (saved.format !== 1) throw new Error(`${data} was written by a newer Cauce`);
  const save = () => {
    writeFileSync(`${path}.new`, JSON.stringify(saved), { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  };

  let secretKey = environment.CAUCE_SECRET_KEY || saved.secretKey;
  if (!secretKey && saved.secretKeyHash) {
    throw new Error(`${data} is encrypted with CAUCE_SECRET_KEY, which is not set`);
  }
  secretKey ||= saved.secretKey = randomKey();
  if (secretKey.length < SHORTEST_KEY) {
    throw new Error(`CAUCE_SECRET_KEY must be at least ${SHORTEST_KEY} random characters`);
  }
  const hash = createHash("sha256").update(`cauce check ${secretKey}`).digest("hex");
  if (!saved.secretKeyHash) {
    saved.secretKeyHash = hash;
    save();
  } else if (saved.secretKeyHash !== hash) {
    throw new Error(`CAUCE_SECRET_KEY is not the key that ${data} is encrypted with`);
  }

  const known = environment.CAUCE_API_KEY || saved.apiKey;
  const apiKey = known || (saved.apiKey = `cauce_${randomKey()}`);
  return { apiKey, secretKey, isNew: !known, save };
}

function randomKey() {
  return randomBytes(32).toString("hex");
}
