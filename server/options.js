// The command line of `cauce-server`.

import { isIP } from "node:net";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

export const USAGE = `Usage: cauce-server [OPTIONS]
       cauce-server backup FILE [--url URL]
       cauce-server restore FILE [--url URL]

Options:
  --port N          The port to listen on; 0 picks a free one [default: 8787]
  --data DIR        Where everything is kept [default: .cauce]
  --host ADDRESS    The address to listen on; 0.0.0.0 for all [default: 127.0.0.1]
  --allow-net CIDR  A private range that tools, models and webhooks may call; repeatable
  --public-url URL  The address that browsers and channels use to reach this server
  --behind-proxy    Take clients' addresses from X-Forwarded-For
  --url URL         The server to back up or restore into [default: http://127.0.0.1:8787]

Environment:
  CAUCE_API_KEY     The first workspace's owner key [default: generated and shown once]
  CAUCE_SECRET_KEY  Encrypts data at rest [default: generated and kept in DIR]`;

export class UsageError extends Error {}

/** @typedef {ReturnType<typeof readOptions>} Options */

/** @param {string[]} args */
export function readOptions(args) {
  const { values, positionals } = parse(args);
  const [command = "serve", file, ...extra] = values.help ? ["help"] : positionals;
  const takesFile = command === "backup" || command === "restore";
  if (!takesFile && command !== "serve" && command !== "help") {
    throw new UsageError(`there is no command "${command}"; see --help`);
  }
  if (takesFile !== (file !== undefined) || extra.length > 0) {
    throw new UsageError(`${command} takes ${takesFile ? "one file" : "only options"}`);
  }
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new UsageError(`--port must be a number up to 65535, not "${values.port}"`);
  }
  for (const name of /** @type {const} */ (["public-url", "url"])) {
    if (values[name] && !/^https?:\/\/./.test(values[name])) {
      throw new UsageError(`--${name} must start with https:// or http://`);
    }
  }
  const key = process.env.CAUCE_API_KEY?.trim() ?? "";
  if (takesFile && !key) throw new UsageError("set CAUCE_API_KEY to that server's owner key");
  return {
    command,
    file: resolve(file ?? "."),
    remote: { url: values.url.replace(/\/+$/, ""), key },
    data: resolve(values.data),
    port: Number(values.port),
    host: values.host,
    allowNet: values["allow-net"].flatMap((list) => list.split(",")).map(readRange),
    publicUrl: values["public-url"],
    behindProxy: values["behind-proxy"],
    dist: resolve(process.env.CAUCE_DIST ?? fileURLToPath(new URL("../dist", import.meta.url))),
  };
}

/** @param {string[]} args */
function parse(args) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        port: { type: "string", default: "8787" },
        data: { type: "string", default: ".cauce" },
        host: { type: "string", default: "127.0.0.1" },
        "allow-net": { type: "string", multiple: true, default: [] },
        "public-url": { type: "string", default: "" },
        "behind-proxy": { type: "boolean", default: false },
        url: { type: "string", default: "http://127.0.0.1:8787" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    throw new UsageError(`${/** @type {Error} */ (error).message.split(". ")[0]}; see --help`);
  }
}

/** @param {string} text An address, or a range of them such as 10.0.0.0/8. */
function readRange(text) {
  const [, address = "", prefix] = /^([^/]*)(?:\/(\d+))?$/.exec(text.trim()) ?? [];
  const bits = isIP(address) === 4 ? 32 : 128;
  if (!isIP(address) || Number(prefix ?? bits) > bits) {
    throw new UsageError(`--allow-net takes a range such as 10.0.0.0/8, not "${text}"`);
  }
  return `${address}/${prefix ?? bits}`;
}
