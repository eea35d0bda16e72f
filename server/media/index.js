// The media Worker: POST a file to /attachment, /document or /table. Each file gets an instance of
// its own, so whatever it does to that instance is gone with it.

import module from "./media.wasm";

const MAX_FILE_MB = 25;
const JOBS = /** @type {const} */ ({
  attachment: "application/json",
  document: "text/plain; charset=utf-8",
  table: "application/jsonl",
});
const TOO_MUCH_WORK = {
  en: "the file takes too much work to read",
  es: "leer el archivo cuesta demasiado trabajo",
};
const TRAPPED = {
  en: "the file is damaged, or takes too much memory to read",
  es: "el archivo está dañado, o leerlo pide demasiada memoria",
};

/**
 * See crates/media/src/module.rs.
 * @typedef {Record<keyof JOBS | "start" | "length", () => number> & {
 *   reserve(length: number): number, memory: WebAssembly.Memory, fuel: {value: bigint}}} Reader
 */

export default {
  /** @param {Request} request */
  async fetch(request) {
    const job = new URL(request.url).pathname.slice(1);
    if (request.method !== "POST" || !isJob(job)) return new Response(null, { status: 404 });
    const file = new Uint8Array(await request.arrayBuffer());
    if (file.length > MAX_FILE_MB * 2 ** 20) {
      const en = `the file is larger than ${MAX_FILE_MB} MB`;
      return Response.json(
        { en, es: `el archivo ocupa más de ${MAX_FILE_MB} MB` },
        { status: 413 },
      );
    }
    return read(job, file);
  },
};

/**
 * @param {string} name
 * @returns {name is keyof JOBS}
 */
function isJob(name) {
  return Object.hasOwn(JOBS, name);
}

/**
 * @param {keyof JOBS} job
 * @param {Uint8Array} file
 */
function read(job, file) {
  const { exports } = new WebAssembly.Instance(module);
  const reader = /** @type {Reader} */ (/** @type {unknown} */ (exports));
  try {
    const place = reader.reserve(file.length);
    new Uint8Array(reader.memory.buffer).set(file, place);
    const worked = reader[job]();
    const answer = new Uint8Array(reader.memory.buffer, reader.start(), reader.length()).slice();
    return new Response(
      answer,
      worked ? { headers: { "content-type": JOBS[job] } } : { status: 422 },
    );
  } catch {
    return Response.json(reader.fuel.value === 0n ? TOO_MUCH_WORK : TRAPPED, { status: 422 });
  }
}
