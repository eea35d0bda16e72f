// What crates/edge imports. Each of these would otherwise cross into JavaScript many times.

export { abortIsolate, countTraps, setSuspect } from "./recovery.js";

/**
 * @param {Record<string, any>} env
 * @param {string} namespace
 * @param {string} name
 * @param {Uint8Array} message A view of the module's memory, good only until this returns.
 * @returns {Promise<Uint8Array>}
 */
export async function callObject(env, namespace, name, message) {
  return env[namespace].getByName(name).call(message.slice());
}

/**
 * @param {DurableObjectStorage} storage
 * @param {string} query
 * @param {unknown[]} params
 */
export function runSql(storage, query, params) {
  return Array.from(storage.sql.exec(query, ...params).raw());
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
