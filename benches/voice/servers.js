// The two servers, each with providers that answer at once. Pipecat's are inside its process;
// ours are reached over sockets, as real ones are, and that time counts against us.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { temporaryFolder } from "../../tests/support/server.js";
import { FRAME } from "../../tests/voice/support/audio.js";
import { pieces } from "../../tests/voice/support/service.js";
import { Stage } from "../../tests/voice/support/stage.js";
import { openStream, ring } from "../../tests/voice/support/twilio.js";
import { CALLER, REPLY } from "./load.js";

const SAID = "no tengo internet";
const ANSWER = "¿Me indicas el documento del titular?";
/**
 * The host asks for the transcript this many frames before its detector ends the turn. Were this
 * too large, replies would come before their turn's end and count as missed.
 */
const FRAMES_FROM_LULL_TO_END = 4;
const HERE = import.meta.dirname;

export async function pipecat() {
  const environment = join(HERE, "../../dist/.build/pipecat");
  const run = (program, ...args) => execFileSync(program, args, { stdio: ["ignore", 2, 2] });
  if (!existsSync(join(environment, "bin/uvicorn"))) {
    run("python3", "-m", "venv", environment);
    run(join(environment, "bin/pip"), "install", "-q", "-r", join(HERE, "requirements.txt"));
  }
  const folder = temporaryFolder();
  const files = [CALLER, REPLY].map((audio, index) => {
    writeFileSync(join(folder, `${index}.ulaw`), audio);
    return join(folder, `${index}.ulaw`);
  });
  const child = spawn(join(environment, "bin/python"), [join(HERE, "peer.py"), ...files], {
    env: { OTEL_SDK_DISABLED: "true", HF_HUB_OFFLINE: "1", PYTHONWARNINGS: "ignore" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await once(createInterface(child.stdout), "line");
  const { port, turnEnds } = JSON.parse(line);
  const dial = async () => {
    const stream = await openStream({ url: `ws://127.0.0.1:${port}/ws` });
    await once(stream.socket, "message");
    return stream;
  };
  return { pid: child.pid, dial, turnEnds, close: () => child.kill("SIGKILL") };
}

/** With `handsOver`, every turn is answered by the other of two nodes, on another provider. */
export async function cauce({ handsOver = false } = {}) {
  const stage = await new Stage().prepare();
  const turnEnds = [];
  stage.script.transcribe = () => SAID;
  stage.deepgram.onFinalize = (samples) => {
    const end = samples / FRAME - 1 + FRAMES_FROM_LULL_TO_END;
    if (!turnEnds.includes(end)) turnEnds.push(end);
  };
  const chunks = [...pieces(REPLY, 10 * FRAME)].map((piece) => piece.toString("base64"));
  const words = chunks.map((audio, index) => ({ index, word: "una", audio }));
  stage.cartesia.words = stage.elevenLabs.words = () => words;
  stage.openAi.otherwise = ({ messages, tools }) => {
    const turn = messages.filter(({ content }) => content === SAID).length;
    const name = turn % 2 ? "handover_ventas" : "handover_recepcion";
    return tools?.some((tool) => tool.function.name === name) ? { calls: { [name]: {} } } : ANSWER;
  };
  const trigger = { type: "model", condition: "Siempre." };
  const twoNodes = {
    subagents: [{ id: "ventas", name: "Ventas", tts: stage.elevenLabs.setting("carla") }],
    transitions: [
      { id: "there", from: "main", to: "ventas", trigger },
      { id: "back", from: "ventas", to: "main", trigger },
    ],
  };
  const host = await stage.open({ voice: { greeting: "" }, ...(handsOver && twoNodes) });
  const dial = async () => openStream(await ring(`${host.url}/twilio/voice`));
  return { pid: host.process.pid, dial, turnEnds, close: () => stage.close() };
}
