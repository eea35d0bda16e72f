// `cargo xtask dev`, once everything is built:  node xtask/dev.js [cauce-server's options]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { relative } from "node:path";
import { readOptions } from "../server/options.js";
import { checkPort, serve } from "../server/serve.js";
import { chat } from "./chat.js";
import { client, EXAMPLE, install } from "./example.js";
import { startVoice } from "./voice.js";

const AGENT = "isp";
/** Where the example's tool looks for the provider. */
const PROVIDER_PORT = 8790;

try {
  const options = readOptions(["--allow-net", "127.0.0.1", ...process.argv.slice(2)]);
  await startProvider();
  const { url, apiKey, stop, stopped } = await serve(options);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);

  const call = client(url, apiKey);
  // Only once, so that what is changed in the editor stays.
  const { items } = await call("GET", "/v1/agents");
  if (items.length === 0) await install(call, EXAMPLE);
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

async function startProvider() {
  await checkPort("127.0.0.1", PROVIDER_PORT).catch(() => {
    throw new Error(`port ${PROVIDER_PORT}, which the example's API needs, is in use`);
  });
  const provider = spawn(process.execPath, [`${EXAMPLE}/api.js`, String(PROVIDER_PORT)]);
  process.on("exit", () => provider.kill());
  await once(provider.stdout, "data");
}
