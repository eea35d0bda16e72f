// Plays Twilio against a server, in real time, and watches its process through Linux's /proc.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { clip, decode, FRAME, RATE, SILENT, SPEECH } from "../../tests/voice/support/audio.js";
import { media } from "../../tests/voice/support/twilio.js";

export const TURNS = 5;
export const REPLY = clip("documento").subarray(0, 2 * RATE);

/** A whole number of both 20 ms frames and the 32 ms that Silero reads at a time. */
const TURN_FRAMES = 280;
const TURN_MS = TURN_FRAMES * 20;
const turn = Buffer.alloc(TURN_FRAMES * FRAME, SILENT);
SPEECH.copy(turn, 20 * FRAME);

export const CALLER = Buffer.concat(Array(TURNS).fill(turn));
const FRAMES = Array.from({ length: TURNS * TURN_FRAMES }, (_, index) =>
  media(CALLER.subarray(index * FRAME, (index + 1) * FRAME), index),
);

/**
 * Calls are spread over one turn. The first turn warms up, and is left out of CPU and delays.
 * `server` has a `pid`, `dial()`, and `turnEnds`: the frames at which it takes a turn as over.
 */
export async function load(server, count, turns = TURNS) {
  const calls = [];
  while (calls.length < count) calls.push(new Call(await server.dial(), turns));
  const start = performance.now() + 200;
  const clock = setInterval(() => {
    const elapsed = performance.now() - start;
    calls.forEach((call, index) => call.keepUp(elapsed - (index * (TURN_MS + 20)) / count));
  }, 1);
  await sleep(200 + TURN_MS);
  const before = sample(server.pid);
  await sleep(TURN_MS * (turns - 1));
  const after = sample(server.pid);
  await sleep(TURN_MS * (1 - 1 / count));
  clearInterval(clock);
  const delays = calls.map((call) => call.finish(server.turnEnds));
  await sleep(1000);
  const share = (name) => (100 * (after[name] - before[name])) / (after.at - before.at);
  if (share("waiting") > 10)
    console.error("warning: the server had to wait for a core: rerun on an idle machine");
  return {
    cpu: share("running"),
    memory: after.memory,
    delays: delays.flatMap((each) => each.slice(1)).filter(Boolean),
    firstDelays: delays.map(([first]) => first).filter(Boolean),
    missed: count * turns - delays.flat().filter(Boolean).length,
    late: calls.reduce((sum, call) => sum + call.late, 0),
  };
}

class Call {
  sentAt = [];
  replies = [];
  /** Audio that came after the line had run out of it, in the middle of a reply. */
  late = 0;
  #playedAt = -Infinity;

  constructor({ socket, send }, turns) {
    Object.assign(this, { socket, send, turns });
    socket.on("message", (text) => this.#receive(performance.now(), JSON.parse(text)));
  }

  keepUp(elapsed) {
    while (this.sentAt.length < Math.min(elapsed / 20, this.turns * TURN_FRAMES)) {
      this.send("media", FRAMES[this.sentAt.push(performance.now()) - 1]);
    }
  }

  #receive(now, { event, media, mark }) {
    if (event === "mark") setTimeout(() => this.send("mark", mark), this.#playedAt - now);
    if (event !== "media") return;
    const audio = Buffer.from(media.payload, "base64");
    if (now > this.#playedAt + 1000) this.replies.push({ at: now, pieces: [] });
    else if (now > this.#playedAt) this.late++;
    this.replies.at(-1).pieces.push(audio);
    this.#playedAt = Math.max(now, this.#playedAt) + (audio.length * 1000) / RATE;
  }

  /** How long after each turn's end its reply began; nothing, unless it was heard whole. */
  finish(turnEnds) {
    this.socket.close();
    return turnEnds.slice(0, this.turns).map((frame) => {
      const end = this.sentAt[frame];
      const reply = this.replies.find(({ at }) => end < at && at < end + TURN_MS);
      const heard = decode(Buffer.concat(reply?.pieces ?? []).subarray(0, REPLY.length));
      return isDeepStrictEqual(heard, decode(REPLY)) ? reply.at - end : undefined;
    });
  }
}

/** Milliseconds on a core and waiting for one, and MiB with shared pages counted once (PSS). */
function sample(pid) {
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => read(`task/${id}/schedstat`));
  const times = (field) => threads.map((text) => text.split(" ")[field] / 1e6);
  const running = times(0).reduce((sum, time) => sum + time);
  const memory = /^Pss:\s+(\d+)/m.exec(read("smaps_rollup"))[1] / 1024;
  return { at: performance.now(), running, waiting: Math.max(...times(1)), memory };
}
