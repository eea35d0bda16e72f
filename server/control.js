// A socket in the data folder, which keeps a second server out.

import { once } from "node:events";
import { connectIn, listenIn } from "./sockets.js";

const SOCKET = "control.sock";

/** @param {string} data */
export async function claim(data) {
  const other = connectIn(data, SOCKET);
  const isTaken = await once(other, "connect").then(
    () => true,
    () => false,
  );
  other.destroy();
  if (isTaken) throw new Error(`another server is using ${data}`);
  (await listenIn(data, SOCKET)).on("connection", (socket) => socket.destroy());
}
