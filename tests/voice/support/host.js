// A real `cauce-voice` on folders of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually, temporaryFolder } from "../../support/server.js";
import { ACCOUNT, TOKEN } from "./twilio.js";

const DIST = fileURLToPath(new URL("../../../dist", import.meta.url));

export const KEY = "control-key";
export const SECRETS = {
  DEEPGRAM: "deepgram-key",
  CARTESIA: "cartesia-key",
  ELEVENLABS: "elevenlabs-key",
  OPENAI: "openai-key",
  WEBHOOK: `whsec_${btoa("a key for signing webhooks")}`,
};

/** Each file is replaced whole, since the host may be reading it. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(`${path}~`, isRaw ? content : JSON.stringify(content));
    renameSync(`${path}~`, path);
  }
  return folder;
}

export class VoiceHost {
  data = temporaryFolder();
  log = "";

  constructor(args, { binary = "cauce-voice", cache = join(DIST, ".build", binary) } = {}) {
    Object.assign(this, { args, binary, cache });
  }

  async start() {
    const own = ["--data", this.data, "--cache", this.cache];
    const ports = ["--listen", "127.0.0.1:0", "--audio-socket", "127.0.0.1:0"];
    const args = [...own, ...ports, "--allow-net", "127.0.0.0/8", ...this.args];
    const twilio = { TWILIO_ACCOUNT_SID: ACCOUNT, TWILIO_AUTH_TOKEN: TOKEN };
    const env = { PATH: process.env.PATH, CAUCE_VOICE_KEY: KEY, ...twilio, ...SECRETS };
    const child = spawn(join(DIST, "bin", this.binary), args, { env });
    [this.process, this.exited, this.log] = [child, once(child, "close"), ""];
    await new Promise((resolve, reject) => {
      child.stderr.setEncoding("utf8").on("data", (text) => {
        this.log += text;
        if (/listening on \S+\n/.test(this.log)) resolve();
      });
      this.exited.then(() => reject(new Error(`the host stopped:\n${this.log}`)), reject);
    });
    this.url = /listening on (\S+)/.exec(this.log)[1];
    this.audioSocket = Number(/AudioSocket on \S+:(\d+)/.exec(this.log)[1]);
    return this;
  }

  /** The log, which is JSON but for the lines that tell a person where the host is. */
  get events() {
    const lines = this.log.split("\n").slice(0, -1);
    const isForPeople = /^(AudioSocket|listening) on /;
    return lines.filter((line) => !isForPeople.test(line)).map((line) => JSON.parse(line));
  }

  async kill() {
    this.process?.kill("SIGKILL");
    await this.exited;
  }

  request(path, body, key = KEY) {
    const headers = { authorization: `Bearer ${key}` };
    return fetch(this.url + path, { method: body ? "POST" : "GET", body, headers });
  }

  async metric(name) {
    const lines = (await (await this.request("/metrics")).text()).split("\n");
    const line = lines.find((line) => line.startsWith(`cauce_voice_${name} `));
    assert.ok(line, `there is no ${name}`);
    return Number(line.split(" ").at(-1));
  }

  record(id) {
    const path = join(this.data, "calls", `${id}.json`);
    return eventually(() => JSON.parse(readFileSync(path, "utf8")), 30_000);
  }
}
