// Puts the example on a server, without waiting for the CLI to compile.

import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";

export const EXAMPLE = fileURLToPath(new URL("../examples/isp", import.meta.url));

/** @typedef {(method: string, path: string, body?: Buffer | object) => Promise<any>} Call */

/**
 * @param {string} url
 * @param {string} key
 * @returns {Call}
 */
export function client(url, key) {
  return async (method, path, body) => {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${key}` },
      body: body instanceof Buffer ? new Uint8Array(body) : JSON.stringify(body),
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${answer.detail}`);
    return answer;
  };
}

/**
 * @param {Call} call
 * @param {string} folder
 */
export async function install(call, folder) {
  for (const kind of ["tools", "skills", "knowledge", "flows", "tests", "agents"]) {
    for (const file of readdirSync(join(folder, kind))) {
      const path = `/v1/${kind}/${kind === "knowledge" ? file : parse(file).name}`;
      await call("PUT", path, readFileSync(join(folder, kind, file)));
      if (kind === "flows") await call("POST", `${path}/publish`);
    }
  }
}
