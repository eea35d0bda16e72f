// The voice host of `cargo xtask dev --voice`, which listens and speaks on this machine.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { createInterface } from "node:readline";

const LOCAL = '{"provider": "local"}';

/**
 * Gives the address of its page for test calls.
 * @param {string} binary
 * @param {{url: string, apiKey: string, data: string}} server
 * @returns {Promise<string>}
 */
export function startVoice(binary, { url, apiKey, data }) {
  const key = randomUUID();
  const speech = ["--stt", LOCAL, "--tts", LOCAL, "--allow-net", "127.0.0.1"];
  const own = ["--data", join(data, "voice"), "--drain-seconds", "0"];
  const host = spawn(binary, ["--server", url, ...speech, ...own], {
    env: { ...process.env, CAUCE_API_KEY: apiKey, CAUCE_VOICE_KEY: key },
  });
  process.on("exit", () => host.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    host.on("close", () => reject(new Error("the voice host stopped")));
    createInterface(host.stderr).on("line", (line) => {
      const address = /listening on (\S+)/.exec(line)?.[1];
      if (address) resolve(`${address}/#key=${key}`);
      else console.error(line);
    });
  });
}
