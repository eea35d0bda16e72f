// Sound for tests. The caller speaks with a recording, and each sentence of the agent is a tone of
// its own pitch, so that what was heard can be told from the samples alone.

import { readFileSync } from "node:fs";

export const RATE = 8000;
export const FRAME = 160;
export const WORD_MS = 120;
export const SILENT = 0xff;

const LOWEST_PITCH = 320;
const PITCH_STEP = 40;

export const clip = (name) => readFileSync(new URL(`../clips/${name}.ulaw`, import.meta.url));

/** Mu-law has two zeros; a codec in between may swap them. */
const plain = (bytes) => Buffer.from(bytes).map((byte) => (byte === 0x7f ? SILENT : byte));

export const SPEECH = plain(clip("no-tengo-internet"));
export const COUGH = SPEECH.subarray(2 * FRAME, 14 * FRAME);
const LAST_SYLLABLE = SPEECH.subarray(-8 * FRAME, -7 * FRAME);

export const timesSpoken = (mulaw) =>
  plain(mulaw).toString("latin1").split(LAST_SYLLABLE.toString("latin1")).length - 1;
export const holdsSpeech = (mulaw) => timesSpoken(mulaw) > 0;

export function decode(mulaw) {
  return Int16Array.from(mulaw, (byte) => {
    const level = ((((~byte & 0x0f) << 3) + 0x84) << ((~byte & 0x70) >> 4)) - 0x84;
    return byte & 0x80 ? level : -level;
  });
}

export function encode(samples) {
  const bytes = Uint8Array.from(samples, (sample) => {
    const level = Math.min(Math.abs(sample), 32635) + 0x84;
    const exponent = 24 - Math.clz32(level);
    return ~((sample < 0 ? 0x80 : 0) | (exponent << 4) | ((level >> (exponent + 3)) & 0x0f));
  });
  return Buffer.from(bytes.buffer);
}

export const toPcm = (samples) => Buffer.from(Int16Array.from(samples).buffer);
export const fromPcm = (bytes) => new Int16Array(new Uint8Array(bytes).buffer);

export function wav(samples, channels = 1) {
  const [sound, size] = [toPcm(samples), 2 * channels];
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const format = words(16, (channels << 16) | 1, RATE, size * RATE, (16 << 16) | size);
  const parts = ["RIFF", words(36 + sound.length), "WAVEfmt ", format, "data", words(sound.length)];
  return Buffer.concat([...parts.map((part) => Buffer.from(part)), sound]);
}

/** The samples of each side of a recording: the caller's, and then the agent's. */
export const sidesOf = (recording) =>
  [0, 1].map((side) => fromPcm(recording.subarray(44)).filter((_, at) => at % 2 === side));

export const lengthOf = (text) => text.trim().split(/\s+/).length * WORD_MS;

/** What is said in one test, in both directions. */
export class Script {
  #sentences = [];
  #untranscribed = [];

  /** The sound of a sentence in a voice. */
  synthesise(voice, text, rate = RATE) {
    let index = this.#sentences.findIndex((one) => one.voice === voice && one.text === text);
    if (index < 0) index = this.#sentences.push({ voice, text }) - 1;
    const step = (2 * Math.PI * (LOWEST_PITCH + index * PITCH_STEP)) / rate;
    const length = (lengthOf(text) * rate) / 1000;
    return Int16Array.from({ length }, (_, at) => 8000 * Math.sin(at * step));
  }

  /** The sentences in some sound, each with how long it lasted. */
  recognise(samples) {
    const runs = [];
    for (let at = 0; at + FRAME <= samples.length; at += FRAME) {
      const index = (pitchOf(samples.slice(at, at + FRAME)) - LOWEST_PITCH) / PITCH_STEP;
      const isClean = Math.abs(index - Math.round(index)) < 0.2;
      const sentence = isClean ? this.#sentences[Math.round(index)] : undefined;
      if (runs.length && runs.at(-1).sentence === sentence) runs.at(-1).ms += 20;
      else runs.push({ sentence, ms: 20 });
    }
    const heard = runs.filter(({ sentence, ms }) => sentence && ms > 20);
    return heard.map(({ sentence, ms }) => ({ ...sentence, ms }));
  }

  /** What the caller's next recording is to mean. */
  mean(text) {
    this.#untranscribed.push(text);
  }

  /** Nothing, unless the recording arrived intact. */
  transcribe(mulaw) {
    return holdsSpeech(mulaw) ? (this.#untranscribed.shift() ?? "") : "";
  }
}

function pitchOf(samples) {
  const rises = [];
  for (let at = 1; at < samples.length; at++) {
    const [before, after] = [samples[at - 1], samples[at]];
    if (before < 0 && after >= 0) rises.push(at - after / (after - before));
  }
  return (RATE * (rises.length - 1)) / (rises.at(-1) - rises[0]);
}
