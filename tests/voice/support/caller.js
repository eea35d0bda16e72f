// Someone on a phone, in real time: each 20 ms a frame goes out and a frame is played.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { setImmediate as turn } from "node:timers/promises";
import { eventually } from "../../support/server.js";
import { decode, FRAME, fromPcm, lengthOf, SILENT, SPEECH, toPcm } from "./audio.js";

export class Caller {
  /** Every sample played so far. */
  samples = [];
  /** The same without the gaps, which a busy machine may put anywhere. */
  #sound = [];
  /** Samples and marks not yet reached. */
  queue = [];
  violations = [];
  isOver = false;
  #mouth = Buffer.alloc(0);
  #clock;

  constructor(script) {
    this.script = script;
  }

  begin() {
    const started = performance.now();
    this.#clock = setInterval(() => {
      while (this.samples.length / FRAME < (performance.now() - started) / 20) this.#beat();
    }, 20);
  }

  #beat() {
    const frame = Buffer.alloc(FRAME, SILENT);
    this.#mouth = this.#mouth.subarray(this.#mouth.copy(frame));
    this.transmit(frame);
    const played = [];
    let taken = 0;
    for (const next of this.queue) {
      if (typeof next === "string") this.reach(next);
      else if (played.length < FRAME) played.push(next);
      else break;
      taken++;
    }
    this.queue.splice(0, taken);
    this.#sound.push(...played);
    this.samples.push(...played, ...Array(FRAME - played.length).fill(0));
  }

  end() {
    clearInterval(this.#clock);
    this.isOver = true;
  }

  /** Makes a sound, and resolves once it and a pause after it have gone out. */
  async play(mulaw) {
    this.#mouth = Buffer.concat([this.#mouth, mulaw, Buffer.alloc(20 * FRAME, SILENT)]);
    await eventually(() => assert.ok(this.isOver || !this.#mouth.length));
  }

  say(text) {
    this.script.mean(text);
    return this.play(SPEECH);
  }

  get heard() {
    return this.script.recognise(this.#sound);
  }

  /** Each sentence heard so far, as `voice: text`, ending in `…` if it was cut. */
  get sentences() {
    const cut = ({ text, ms }) => (Math.abs(ms - lengthOf(text)) > 60 ? "…" : "");
    return this.heard.map((one) => `${one.voice}: ${one.text}${cut(one)}`);
  }

  /** Waits until the last things heard are these sentences, and the line is quiet. */
  hears(...sentences) {
    return eventually(() => {
      assert.deepEqual(this.sentences.slice(-sentences.length), sentences);
      assert.ok(this.isOver || this.samples.slice(-FRAME).every((sample) => sample === 0));
    }, 30_000);
  }

  beginsToHear(text) {
    return eventually(() => assert.equal(this.heard.at(-1)?.text, text), 30_000);
  }

  isHungUpOn() {
    return eventually(() => assert.ok(this.isOver, "the call goes on"), 30_000);
  }
}

/** Asterisk: its dialplan announces the call, then the AudioSocket application connects. */
export class AsteriskCaller extends Caller {
  #writing = Promise.resolve();

  async dial(host, fields, { isSplit = false } = {}) {
    const announced = await host.request("/asterisk/calls", new URLSearchParams(fields));
    assert.equal(announced.status, 200);
    [this.id, this.isSplit] = [await announced.text(), isSplit];
    this.socket = connect({ port: host.audioSocket, host: "127.0.0.1", noDelay: true });
    this.socket.on("close", () => this.end()).on("error", () => {});
    this.socket.on("data", (bytes) => this.#receive(bytes));
    await once(this.socket, "connect");
    this.send(0x01, Buffer.from(this.id.replaceAll("-", ""), "hex"));
    this.begin();
    return this;
  }

  send(type, payload) {
    const frame = Buffer.from([type, payload.length >> 8, payload.length & 0xff, ...payload]);
    // Each frame is split at another place, which covers them all in a few seconds.
    const cut = this.isSplit ? 1 + ((this.samples.length / FRAME) % (frame.length - 1)) : 0;
    this.#writing = this.#writing.then(async () => {
      this.socket.write(frame.subarray(0, cut));
      await turn();
      this.socket.write(frame.subarray(cut));
    });
  }

  #receive(bytes) {
    for (let rest = bytes; rest.length;) {
      const [type, length] = [rest[0], rest.length < 3 ? NaN : rest.readUInt16BE(1)];
      if (type === 0x00 && length === 0) return this.socket.end();
      if (type !== 0x10 || length !== 2 * FRAME || rest.length < 3 + length) {
        return this.violations.push("Asterisk takes only whole frames of audio");
      }
      this.queue.push(...fromPcm(rest.subarray(3, 3 + length)));
      rest = rest.subarray(3 + length);
    }
  }

  transmit = (frame) => this.send(0x10, toPcm(decode(frame)));
  press = (keys) => [...keys].forEach((key) => this.send(0x03, Buffer.from(key)));
  hangUp = () => this.socket.destroy();
}
