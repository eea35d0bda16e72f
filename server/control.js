// A socket in the data folder. It keeps a second server out, and lets a backup pause the first.

import { once } from "node:events";
import { connectIn, listenIn } from "./sockets.js";

const SOCKET = "control.sock";
const LONGEST_PAUSE_MS = 30_000;

/** @param {string} data */
export async function claim(data) {
  const other = await reach(data);
  if (other) {
    other.destroy();
    throw new Error(`another server is using ${data}`);
  }
  const server = await listenIn(data, SOCKET);
  return {
    /** @param {import("node:child_process").ChildProcess} workerd */
    pauses(workerd) {
      server.on("connection", (socket) => {
        socket.on("error", () => socket.destroy());
        socket.once("data", () => {
          workerd.kill("SIGSTOP");
          socket.setTimeout(LONGEST_PAUSE_MS, () => socket.destroy());
          socket.on("close", () => workerd.kill("SIGCONT")).write("paused");
          socket.once("data", () => socket.end("resumed"));
        });
      });
    },
  };
}

/**
 * Does `work` while nothing writes to the folder.
 * @param {string} data
 * @param {() => Promise<void>} work
 */
export async function whilePaused(data, work) {
  const socket = await reach(data);
  if (!socket) return work();
  const answers = socket[Symbol.asyncIterator]();
  /** @param {string} request */
  const ask = async (request) => {
    socket.write(request);
    const { done } = await answers.next().catch(() => ({ done: true }));
    if (done) throw new Error("the server did not stay paused for the backup; try again");
  };
  try {
    await ask("pause");
    await work();
    await ask("resume");
  } finally {
    socket.destroy();
  }
}

/** @param {string} data */
async function reach(data) {
  const socket = connectIn(data, SOCKET);
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}
