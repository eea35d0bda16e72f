// Starts a server on a data folder.

import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { authority, edgeConfig, OBJECTS_FOLDER } from "./config.js";
import { claim } from "./control.js";
import { loadKeys } from "./keys.js";
import { offerMedia } from "./media.js";
import { startWorkerd } from "./workerd.js";

/** @param {import("./options.js").Options} options */
export async function serve(options) {
  const { data, dist, host } = options;
  if (!existsSync(join(dist, "edge"))) {
    throw new Error("the Worker is not built: run `cargo xtask build`");
  }
  await checkPort(host, options.port);
  mkdirSync(join(data, OBJECTS_FOLDER), { recursive: true, mode: 0o700 });
  await claim(data);
  const keys = loadKeys(data, process.env);
  const variables = {
    CAUCE_API_KEY: keys.apiKey,
    CAUCE_SECRET_KEY: keys.secretKey,
    CAUCE_ALLOW_NET: options.allowNet.join(","),
    CAUCE_PUBLIC_URL: options.publicUrl,
    CAUCE_ADDRESS_HEADER: options.behindProxy ? "x-forwarded-for" : "",
  };

  const config = join(data, "edge.capnp");
  writeFileSync(config, edgeConfig(options, Object.keys(variables)));
  await offerMedia(data, dist);
  const edge = await startWorkerd(config, dist, variables);
  if (keys.isNew) keys.save();

  let isStopping = false;
  return {
    url: `http://${authority(host, edge.port)}`,
    apiKey: keys.apiKey,
    newKey: keys.isNew ? keys.apiKey : undefined,
    /** Lets requests in flight finish, for a while. */
    stop() {
      isStopping = true;
      edge.child.kill("SIGTERM");
      setTimeout(() => edge.child.kill("SIGKILL"), 10_000).unref();
    },
    stopped: edge.exited.then((how) => {
      if (!isStopping && how !== "SIGINT") throw new Error(`workerd stopped (${how})`);
    }),
  };
}

/**
 * workerd's own complaint is a stack trace.
 * @param {string} host
 * @param {number} port
 */
async function checkPort(host, port) {
  const probe = createServer().listen(port, host);
  await once(probe, "listening").catch((error) => {
    throw new Error(
      error.code === "EADDRINUSE"
        ? `port ${port} is in use: stop what is using it, or pass another --port`
        : `cannot listen on ${authority(host, port)} (${error.code})`,
    );
  });
  await once(probe.close(), "close");
}
