// workerd's configuration, which says for one machine what wrangler.toml says for Cloudflare.

import { existsSync } from "node:fs";
import { isIPv6 } from "node:net";
import { join } from "node:path";

export const COMPATIBILITY_DATE = "2026-12-01";
export const OBJECTS_FOLDER = "objects";
export const MEDIA_SOCKET = "media.sock";

const OBJECTS = { CUSTOMERS: "Customer", LISTS: "List", WORKSPACES: "Workspace" };

/**
 * @param {string} host
 * @param {number} port
 */
export function authority(host, port) {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/**
 * @param {import("./options.js").Options} options
 * @param {string[]} variables The names of the environment variables that the Worker reads.
 */
export function edgeConfig({ host, port, data, dist, allowNet }, variables) {
  const pages = join(dist, "www");
  const services = [
    `(name = "media", external = (address = "unix:${MEDIA_SOCKET}", http = ()))`,
    `(name = "objects", disk = (path = ${quote(join(data, OBJECTS_FOLDER))}, writable = true))`,
    `(name = "internet", network = (allow = ${JSON.stringify(["public", ...allowNet])},
      tlsOptions = (trustBrowserCas = true)))`,
  ];
  const bindings = [
    `(name = "MEDIA", service = "media")`,
    ...variables.map((name) => `(name = "${name}", fromEnvironment = "${name}")`),
    ...Object.entries(OBJECTS).map(
      ([name, of]) => `(name = "${name}", durableObjectNamespace = "${of}")`,
    ),
  ];
  if (existsSync(pages)) {
    services.push(`(name = "pages", disk = (path = ${quote(pages)}))`);
    bindings.push(`(name = "ASSETS", service = "pages")`);
  }
  // A namespace's key names its folder and seeds its objects' ids: it must never change.
  const namespaces = Object.values(OBJECTS).map(
    (name) => `(className = "${name}", uniqueKey = "${name}", enableSql = true)`,
  );
  const worker = `
    modules = [
      (name = "index.js", esModule = embed "/edge/index.js"),
      (name = "edge_bg.wasm", wasm = embed "/edge/edge_bg.wasm")],
    bindings = [${bindings}],
    durableObjectNamespaces = [${namespaces}],
    durableObjectStorage = (localDisk = "objects")`;
  return workerConfig(authority(host, port), worker, services);
}

/** @param {string} socket */
export function mediaConfig(socket) {
  const worker = `
    modules = [
      (name = "index.js", esModule = embed "/media/index.js"),
      (name = "media.wasm", wasm = embed "/media/media.wasm")]`;
  const noNetwork = `(name = "internet", network = (allow = []))`;
  return workerConfig(`unix:${socket}`, worker, [noNetwork]);
}

/**
 * One Worker on one socket.
 * @param {string} address
 * @param {string} worker
 * @param {string[]} services
 */
export function workerConfig(address, worker, services) {
  const main = `(name = "main", worker = (compatibilityDate = "${COMPATIBILITY_DATE}", ${worker}))`;
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [${[main, ...services].join(",\n")}],
  sockets = [(name = "http", address = ${quote(address)}, http = (), service = "main")]);
`;
}

const quote = JSON.stringify;
