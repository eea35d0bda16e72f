// What crates/edge imports. Each of these would otherwise cross into JavaScript many times.

export { abortIsolate, countTraps, setSuspect } from "./recovery.js";

/**
 * @param {Record<string, any>} env
 * @param {string} namespace
 * @param {string} name
 * @param {Uint8Array} message A view of the module's memory, good only until this returns.
 */
export async function callObject(env, namespace, name, message) {
  // A request costs a third less than a remote call, and has no limit on its size.
  const request = { method: "POST", body: message.slice() };
  const response = await env[namespace].getByName(name).fetch("http://object/", request);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {Record<string, any>} env
 * @param {string} namespace
 * @param {string} name
 */
export function dismissObject(env, namespace, name) {
  return env[namespace].getByName(name).fetch("http://object/", { method: "DELETE" });
}

/** @param {{AI?: Ai}} env Its Workers AI binding, as a service whose URLs are models' names. */
export function aiFetcher({ AI }) {
  return {
    /** @type {(model: any, request: {body: Uint8Array}) => Promise<unknown>} */
    async fetch(model, { body }) {
      if (!AI) throw new Error("Workers AI needs a `baseUrl` and an `apiKey` outside Cloudflare");
      return AI.run(model, JSON.parse(new TextDecoder().decode(body)), { returnRawResponse: true });
    },
  };
}

/**
 * @param {DurableObjectStorage} storage
 * @param {string} query
 * @param {unknown[]} params
 */
export function runSql(storage, query, params) {
  return Array.from(storage.sql.exec(query, ...params).raw());
}

/**
 * @param {DurableObjectStorage} storage
 * @param {string} query
 * @param {unknown[]} params
 */
export function writeSql(storage, query, params) {
  return storage.sql.exec(query, ...params).rowsWritten > 0;
}

/**
 * If it cannot be stored, the runtime resets the object and lets no answer out.
 * @param {DurableObjectStorage} storage
 * @param {number} time
 */
export function setAlarm(storage, time) {
  // workerd loses an alarm set for the instant of the one that is ringing, which the clock may not
  // have reached. It also moves a past time up to now.
  storage.setAlarm(Math.max(time, Date.now() + 1, (rang.get(storage) ?? 0) + 1));
}

/**
 * When each object's latest alarm was set for.
 * @type {WeakMap<DurableObjectStorage, number>}
 */
export const rang = new WeakMap();

/** @param {DurableObjectStorage} storage */
export function eraseStorage(storage) {
  return Promise.all([storage.deleteAlarm(), storage.deleteAll()]);
}

/** @param {Headers} headers */
export function listHeaders(headers) {
  let lines = "";
  headers.forEach((value, name) => (lines += `${name}\n${value}\n`));
  return lines;
}

/** @param {Request} request workerd gives the peer's address and port. */
export function peerAddress(request) {
  return String(request.cf?.clientIp ?? "").replace(/:\d+$/, "");
}
