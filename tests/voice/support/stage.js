// All that one test of a call needs: the providers, an agent that uses them, a host and callers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { temporaryFolder } from "../../support/server.js";
import { Script } from "./audio.js";
import { AsteriskCaller } from "./caller.js";
import { KEY, SECRETS, VoiceHost, writeFiles } from "./host.js";
import { OpenAi } from "./openai.js";
import { Cartesia, Deepgram, ElevenLabs } from "./speech.js";
import { CUSTOMER, NUMBER, TOKEN, TwilioApi, TwilioCaller } from "./twilio.js";

export const GREETING = "Hola, soy Ana.";
export const STAFF = "+541150000009";
export const LONG = `${"Esta frase sigue y sigue, ".repeat(8)}hasta el final.`;

const NEVER_LOGGED = [...Object.values(SECRETS), KEY, TOKEN, CUSTOMER.slice(1), STAFF.slice(1)];

/** A test that also fails if a mock was sent what the real service would refuse, or the log leaks. */
export function staged(name, body) {
  test(name, async (context) => {
    const stage = await new Stage().prepare();
    try {
      await body(stage, context);
      assert.ifError(stage.violations[0]);
      const log = JSON.stringify(stage.host?.events ?? []);
      for (const text of NEVER_LOGGED) assert.ok(!log.includes(text), `${text} was logged`);
    } catch (error) {
      const heard = stage.callers.map((caller) => caller.sentences.join(" | "));
      context.diagnostic([stage.host?.log, ...stage.violations, ...heard].join("\n"));
      throw error;
    } finally {
      await stage.close();
    }
  });
}

export const transcriptOf = ({ transcript }) =>
  transcript.map(
    ({ speaker, node, text }) => `${speaker === "agent" ? (node ?? speaker) : speaker}: ${text}`,
  );

export class Stage {
  script = new Script();
  folder = temporaryFolder();
  deepgram = new Deepgram(this.script);
  cartesia = new Cartesia(this.script);
  elevenLabs = new ElevenLabs(this.script);
  openAi = new OpenAi(this.script);
  twilio = new TwilioApi();
  callers = this.twilio.callers;
  #services = [this.deepgram, this.cartesia, this.elevenLabs, this.openAi, this.twilio];

  async prepare() {
    await Promise.all(this.#services.map((service) => service.start()));
    return this;
  }

  agent({ voice, ...rest } = {}) {
    return {
      format: 1,
      id: "soporte",
      name: "Recepción",
      locale: "es-AR",
      timeZone: "America/Argentina/Buenos_Aires",
      prompt: "Atiendes la recepción.",
      model: this.openAi.setting({ name: "gpt-test" }),
      voice: {
        numbers: [NUMBER],
        greeting: GREETING,
        stt: this.deepgram.setting,
        tts: this.cartesia.setting("ana"),
        responseSpeed: "fast",
        // Nothing that depends on how busy the machine is happens unless a test asks for it.
        thinkingCue: { enabled: false },
        limits: { silenceSeconds: 120 },
        transfer: [{ name: "Guardia", number: STAFF }],
        ...voice,
      },
      ...rest,
    };
  }

  save(agent, files) {
    return writeFiles(this.folder, { "agents/soporte.json": this.agent(agent), ...files });
  }

  /** Starts a host on a folder with the agent. */
  open(agent, { files, args = [] } = {}) {
    return this.launch([this.save(agent, files), ...args]);
  }

  launch(args, options) {
    this.host = new VoiceHost([...args, "--twilio-url", this.twilio.url], options);
    return this.host.start();
  }

  dial(fields, url = `${this.host.url}/twilio/voice`) {
    return this.#join(new TwilioCaller(this.script).dial(url, fields));
  }

  dialAsterisk(options) {
    const fields = { from: CUSTOMER, to: NUMBER };
    return this.#join(new AsteriskCaller(this.script).dial(this.host, fields, options));
  }

  /** A call whose greeting is over, with what the model will answer in it. */
  async greeted(...replies) {
    this.openAi.replies.push(...replies);
    const caller = await this.dial();
    await caller.hears(`ana: ${GREETING}`);
    return caller;
  }

  hangUp(caller) {
    caller.hangUp();
    return this.host.record(caller.id);
  }

  async #join(dialling) {
    this.callers.push(await dialling);
    return dialling;
  }

  get violations() {
    return [...this.#services, ...this.callers].flatMap(({ violations }) => violations);
  }

  async close() {
    await this.host?.kill();
    for (const service of this.#services) service.stop();
  }
}
