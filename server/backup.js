// A whole server's backup, through its API. The file is the API's parts, a line each, in gzip.

import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip, createGzip } from "node:zlib";

const FORMAT = 1;
const GZIP_MARK = Buffer.of(0x1f, 0x8b);
const RETRY_WAITS_MS = [500, 2000, 5000];

/**
 * @typedef {{url: string, key: string}} Server
 * @typedef {object} Part
 * @property {number} format
 * @property {string} backup
 * @property {number} number
 * @property {string} sealed
 * @property {string} hash
 * @property {string | null} next
 */

/**
 * The file gets its name only once it is whole.
 * @param {Server} server
 * @param {string} file
 */
export async function backUp(server, file) {
  if (existsSync(file)) throw new Error(`${file} already exists: name a new file`);
  async function* lines() {
    for (let after = /** @type {string | null} */ (""); after !== null;) {
      /** @type {Part} */
      const part = await call(server, `/v1/backup?after=${after}`);
      yield `${JSON.stringify(part)}\n`;
      after = part.next;
    }
  }
  const partial = `${file}.partial`;
  try {
    const output = createWriteStream(partial, { mode: 0o600, flush: true });
    await pipeline(lines, createGzip({ level: 1 }), output);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * Checks the whole file, and then sends the parts that the server lacks.
 * @param {Server} server
 * @param {string} file
 */
export async function restore(server, file) {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${file} is not a file`);
  let last;
  for await (const part of parts(file)) last = part;
  if (last?.next !== null) throw new Error(`${file} was cut short: its last part is missing`);

  let wanted = 0;
  for await (const part of parts(file)) {
    if (part.number !== wanted) continue;
    ({ next: wanted } = await call(server, "/v1/restore", JSON.stringify(part)));
  }
}

/**
 * The parts of a file, each intact and in its place.
 * @param {string} file
 */
async function* parts(file) {
  /** @type {Part | undefined} */
  let before;
  try {
    for await (const line of linesOf(file)) {
      if (!line.trim()) continue;
      /** @type {Part} */
      const part = Object(JSON.parse(line.trim()));
      if (part.format > FORMAT) throw new Error(`${file} was made by a newer version of Cauce`);
      const number = before ? before.number + 1 : 0;
      const hash = createHash("sha256").update(String(part.sealed)).digest("base64url");
      const isInPlace = part.number === number && part.backup === (before ?? part).backup;
      if (!isInPlace || hash !== part.hash) {
        throw new Error(`${file} is damaged: part ${number} is missing or was changed`);
      }
      yield (before = part);
    }
  } catch (cause) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (cause);
    if (code === "Z_BUF_ERROR") throw new Error(`${file} was cut short`, { cause });
    if (code !== "Z_DATA_ERROR" && !(cause instanceof SyntaxError)) throw cause;
    throw new Error(`${file} is damaged, or is not a backup`, { cause });
  }
}

/**
 * `readline` would read a thousand lines ahead, and each may be megabytes long.
 * @param {string} file
 */
async function* linesOf(file) {
  // Browsers and file managers may have unpacked it.
  const isPacked = GZIP_MARK.equals(await buffer(createReadStream(file, { end: 1 })));
  const text = (isPacked ? createGunzip() : new PassThrough()).setEncoding("utf8");
  // Its error is the stream's too, which the loop throws.
  pipeline(createReadStream(file), text).catch(() => {});
  let start = "";
  for await (const chunk of text) {
    const lines = String(chunk).split("\n");
    lines[0] = start + lines[0];
    start = lines.pop() ?? "";
    yield* lines;
  }
  yield start;
}

/**
 * Both operations are safe to repeat, so the server's own failures are retried.
 * @param {Server} server
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<any>}
 */
async function call({ url, key }, path, body) {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const send = async () => {
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body });
    return { status: response.status, text: await response.text() };
  };
  for (const wait of [...RETRY_WAITS_MS, undefined]) {
    const { status, text } = await send().catch((error) => {
      const why = error.cause?.code ?? error.cause?.message ?? error.message;
      throw new Error(`no answer from ${url} (${why}); it is safe to run this command again`);
    });
    const answer = await new Response(text).json().catch(() => undefined);
    if (status === 200 && answer) return answer;
    if (status < 500 || !wait) {
      const { detail = "that is not an answer of Cauce's" } = Object(answer);
      throw new Error(`${url} answered ${status}: ${detail}`);
    }
    await sleep(wait);
  }
}
