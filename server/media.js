// A process has one thread for all its Workers, so files are read in another, away from turns.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { MEDIA_SOCKET, mediaConfig } from "./config.js";
import { connectIn, listenIn } from "./sockets.js";
import { startWorkerd } from "./workerd.js";

const READER_SOCKET = "reader.sock";

/**
 * The process starts with the first file, and with the next one if a file kills it.
 * @param {string} data
 * @param {string} dist
 */
export async function offerMedia(data, dist) {
  /** @type {Promise<void> | undefined} */
  let started;

  async function start() {
    const config = join(data, "media.capnp");
    writeFileSync(config, mediaConfig(READER_SOCKET));
    rmSync(join(data, READER_SOCKET), { force: true });
    const { exited } = await startWorkerd(config, dist);
    exited.then(() => (started = undefined));
  }

  const server = await listenIn(data, MEDIA_SOCKET);
  server.on("connection", async (socket) => {
    socket.on("error", () => socket.destroy());
    try {
      await (started ??= start());
    } catch {
      started = undefined;
      return socket.destroy();
    }
    // Whoever sent the file learns of a failure by the socket's closing.
    await pipeline(socket, connectIn(data, READER_SOCKET), socket).catch(() => {});
  });
}
