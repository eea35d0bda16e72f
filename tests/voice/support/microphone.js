// Chromium's fake microphone, saying the same thing every few seconds.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../support/server.js";
import { decode, RATE, SILENT, SPEECH, wav } from "./audio.js";

/** The options of a browser that has it. */
export function withMicrophone() {
  const file = join(temporaryFolder(), "microphone.wav");
  writeFileSync(file, wav(decode(Buffer.concat([Buffer.alloc(3 * RATE, SILENT), SPEECH]))));
  const fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"];
  return { args: [...fake, `--use-file-for-fake-audio-capture=${file}`] };
}

/** The browser filters the sound, so it is recognised by its loudness alone. */
export const transcribesOnce = (text) => {
  const words = [text];
  return (mulaw) =>
    (decode(mulaw).filter((sample) => sample > 1000).length > 200 && words.shift()) || "";
};
