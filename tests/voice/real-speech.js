// `cargo xtask speech`: two calls to the example with no mock of speech or of a model. The caller is
// a recording, Whisper listens, the example's flow answers and espeak-ng speaks.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { EXAMPLE } from "../../xtask/example.js";
import { eventually, temporaryFolder } from "../support/server.js";
import { clip, RATE, Script } from "./support/audio.js";
import { AsteriskCaller } from "./support/caller.js";
import { VoiceHost, writeFiles } from "./support/host.js";

const { CAUCE_VOICE_BINARY, CAUCE_WHISPER } = process.env;

const api = spawn(process.execPath, [join(EXAMPLE, "api.js"), "0"]);
const apiUrl = String(await once(api.stdout, "data")).trim();
const read = (name) => readFileSync(join(EXAMPLE, name), "utf8");
const agent = JSON.parse(read("agents/isp.json"));
const folder = temporaryFolder();
cpSync(EXAMPLE, folder, { recursive: true });
writeFiles(folder, {
  "agents/isp.json": { ...agent, voice: { ...agent.voice, recording: true } },
  "tools/get_customer.json": read("tools/get_customer.json").replace(/http:[^/]*..[^/]+/, apiUrl),
});

const local = '{"provider": "local"}';
const host = new VoiceHost([folder, "--stt", local, "--tts", local, "--whisper", CAUCE_WHISPER], {
  binary: basename(CAUCE_VOICE_BINARY),
});

async function call(name, document) {
  const caller = await new AsteriskCaller(new Script()).dial(host, { agent: "isp" });
  const soundSince = (start) => caller.samples.slice(start).filter(Boolean).length / RATE;
  const listen = async (start = caller.samples.length) => {
    await eventually(() => assert.ok(soundSince(start) > 1, "the agent says nothing"));
    await eventually(() => assert.ok(caller.isOver || soundSince(-2 * RATE) === 0));
  };
  await listen();
  for (const said of ["no-tengo-internet", name]) {
    await caller.play(clip(said));
    await listen();
  }
  caller.hangUp();

  const { transcript, tools } = await host.record(caller.id);
  const recording = `dist/call-${name}.wav`;
  cpSync(join(host.data, "calls", `${caller.id}.wav`), recording);
  for (const { speaker, text } of transcript) console.log(`${speaker.padEnd(6)} ${text}`);
  const isFound = tools.some(({ status }) => status === 200);
  console.log(`${document} was ${isFound ? "found" : "misheard"}. The call is in ${recording}.\n`);
  return isFound;
}

try {
  await host.start();
  const found = [await call("cifras", "36647595"), await call("documento", "30111222")];
  assert.ok(found.every(Boolean), "a document was misheard");
} finally {
  api.kill();
  await host.kill();
}
