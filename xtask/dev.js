// `cargo xtask dev`, once everything is built:  node xtask/dev.js [cauce-server's options]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { relative } from "node:path";
import { readOptions } from "../server/options.js";
import { serve } from "../server/serve.js";
import { chat } from "./chat.js";
import { client, EXAMPLE, install } from "./example.js";
import { startVoice } from "./voice.js";

const AGENT = "isp";
const PROVIDER = /^http:\/\/127\.0\.0\.1:\d+/;

try {
  const options = readOptions(["--allow-net", "127.0.0.1", ...process.argv.slice(2)]);
  const provider = await startProvider();
  const { url, apiKey, stop, stopped } = await serve(options);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);

  const call = client(url, apiKey);
  // Only once, so that what is changed in the editor stays.
  const { items } = await call("GET", "/v1/agents");
  if (items.length === 0) await install(call, EXAMPLE);
  await pointTools(call, provider);
  const voice = process.env.CAUCE_VOICE_BINARY;
  const calls = voice && (await startVoice(voice, { url, apiKey, data: options.data }));

  console.log(`
Cauce is serving examples/isp. To start afresh, delete ${relative(".", options.data)}/.

  Editor  ${url}/#/key/${apiKey}
  API     ${url}/v1/reference${calls ? `\n  Calls   ${calls}` : ""}

  curl ${url}/v1/agents/${AGENT}/messages -H "Authorization: Bearer ${apiKey}" \\
    -d '{"customer": "ana", "id": "1", "text": "no tengo internet"}'

Or chat here: write "no tengo internet", then "36647595". /new is a new customer; Ctrl-C stops.
`);
  await Promise.race([stopped, chat(call, AGENT).then(() => stopped)]);
  process.exit();
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(1);
}

/** Starts the example's API on a free port, and gives its address. */
async function startProvider() {
  const provider = spawn(process.execPath, [`${EXAMPLE}/api.js`, "0"]);
  process.on("exit", () => provider.kill());
  return String(await once(provider.stdout, "data")).trim();
}

/**
 * @param {import("./example.js").Call} call
 * @param {string} provider
 */
async function pointTools(call, provider) {
  const own = readdirSync(`${EXAMPLE}/tools`);
  for (const { id, url } of (await call("GET", "/v1/tools")).items) {
    if (!own.includes(`${id}.json`) || !PROVIDER.test(url)) continue;
    const tool = await call("GET", `/v1/tools/${id}`);
    await call("PUT", `/v1/tools/${id}`, { ...tool, url: url.replace(PROVIDER, provider) });
  }
}
