// `cargo xtask speech`: a call to the example with no mock of speech or of a model. The caller is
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

const RECORDING = "dist/real-speech.wav";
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
try {
  await host.start();
  const caller = await new AsteriskCaller(new Script()).dial(host, { agent: "isp" });
  const soundSince = (start) => caller.samples.slice(start).filter(Boolean).length / RATE;
  const listen = async (start = caller.samples.length) => {
    await eventually(() => assert.ok(soundSince(start) > 1.5, "the agent says nothing"));
    await eventually(() => assert.ok(caller.isOver || soundSince(-2 * RATE) === 0));
  };
  await listen();
  for (const name of ["no-tengo-internet", "documento"]) {
    await caller.play(clip(name));
    await listen();
  }
  caller.hangUp();

  const { transcript, tools, latency } = await host.record(caller.id);
  for (const { speaker, text } of transcript) console.log(`${speaker.padEnd(6)} ${text}`);
  console.table(latency);
  cpSync(join(host.data, "calls", `${caller.id}.wav`), RECORDING);
  console.log(`The call is in ${RECORDING}.`);
  const lookups = tools.map(({ tool, status }) => `${tool} ${status}`);
  assert.deepEqual(lookups, ["get_customer 200"], "the document was not understood");
} finally {
  api.kill();
  await host.kill();
}
