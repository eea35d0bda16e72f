// Deepgram, Cartesia and ElevenLabs, as their published protocols describe them.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { encode, RATE, WORD_MS } from "./audio.js";
import { assertFields, pieces, Service } from "./service.js";

export class Deepgram extends Service {
  /** How many connections to cut at their next `Finalize`, before answering it. */
  drops = 0;

  get setting() {
    return { provider: "deepgram", baseUrl: this.url, apiKey: "{{secrets.DEEPGRAM}}" };
  }

  connect({ path, query, headers }, send, socket) {
    assert.equal(path, "/v1/listen");
    assert.equal(headers.authorization, "Token deepgram-key");
    assert.deepEqual([query.encoding, query.sample_rate], ["mulaw", "8000"]);
    this.query = query;
    let [start, audio] = [0, []];
    return (message) => {
      if (Buffer.isBuffer(message)) {
        assert.ok(message.length, "an empty frame ends the stream");
        return audio.push(message);
      }
      assert.match(message.type, /^(KeepAlive|Finalize|CloseStream)$/);
      if (message.type !== "Finalize") return;
      if (this.drops-- > 0) return socket.terminate();
      const heard = Buffer.concat(audio);
      this.onFinalize?.(Math.round(start * RATE) + heard.length);
      const duration = heard.length / RATE;
      const alternatives = [{ transcript: this.script.transcribe(heard), confidence: 1 }];
      const finality = { is_final: true, speech_final: false, from_finalize: true };
      send({ type: "Results", start, duration, ...finality, channel: { alternatives } });
      [start, audio] = [start + duration, []];
    };
  }
}

/** Like the real ones, these go on sending what they have begun after it is cancelled. */
class Voice extends Service {
  /** The sentences asked for. */
  texts = [];
  /** The pause between one word's audio and the next. */
  paceMs = 0;

  async *words(voice, text) {
    assert.ok(text.trim(), "there is nothing to say");
    this.texts.push(text.trim());
    const audio = encode(this.script.synthesise(voice, text.trim()));
    const words = text.trim().split(/\s+/);
    for (const [index, piece] of [...pieces(audio, (WORD_MS * RATE) / 1000)].entries()) {
      if (index && this.paceMs) await sleep(this.paceMs);
      yield { index, word: words[index], audio: piece.toString("base64") };
    }
  }
}

export class Cartesia extends Voice {
  setting(voice) {
    return { provider: "cartesia", voice, baseUrl: this.url, apiKey: "{{secrets.CARTESIA}}" };
  }

  connect({ path, headers }, send) {
    assert.equal(path, "/tts/websocket");
    assert.equal(headers.authorization, "Bearer cartesia-key");
    assert.match(headers["cartesia-version"], /^\d{4}-\d\d-\d\d$/);
    const used = new Set();
    return async (message) => {
      const { context_id, voice, transcript } = message;
      if (message.cancel) return assert.ok(used.has(context_id));
      const options = "language continue flush add_timestamps max_buffer_delay_ms";
      assertFields(message, `model_id context_id transcript voice output_format ${options}`);
      const format = { container: "raw", encoding: "pcm_mulaw", sample_rate: RATE };
      assert.deepEqual(message.output_format, format);
      assert.equal(message.max_buffer_delay_ms, 0);
      assert.ok(message.model_id && voice.id && !used.has(context_id));
      used.add(context_id);
      const about = { context_id, status_code: 206, done: false };
      for await (const { index, word, audio } of this.words(voice.id, transcript)) {
        const [start, end] = [index, index + 1].map((words) => [(words * WORD_MS) / 1000]);
        send({ type: "chunk", ...about, data: audio, step_time: 1 });
        send({ type: "timestamps", ...about, word_timestamps: { words: [word], start, end } });
      }
      send({ type: "done", ...about, status_code: 200, done: true });
    };
  }
}

export class ElevenLabs extends Voice {
  setting(voice) {
    return { provider: "elevenlabs", voice, baseUrl: this.url, apiKey: "{{secrets.ELEVENLABS}}" };
  }

  connect({ path, query, headers }, send) {
    const [, voice] = /^\/v1\/text-to-speech\/([^/]+)\/multi-stream-input$/.exec(path);
    assert.equal(headers["xi-api-key"], "elevenlabs-key");
    assert.equal(query.output_format, "ulaw_8000");
    assert.ok(query.inactivity_timeout <= 180);
    const contexts = new Map();
    const speak = async (contextId, text) => {
      for await (const { word, audio } of this.words(voice, text)) {
        const chars = [...`${word} `];
        const charStartTimesMs = chars.map((_, at) => Math.floor((at * WORD_MS) / word.length));
        send({ audio, contextId, alignment: { chars, charStartTimesMs } });
      }
    };
    return async (message) => {
      assertFields(message, "text context_id flush close_context");
      const { context_id: id, text } = message;
      if (text === "") return;
      if (message.close_context) {
        // A context that is still speaking counts against the limit.
        await contexts.get(id);
        contexts.delete(id);
        return send({ isFinal: true, contextId: id });
      }
      assert.ok(contexts.has(id) || contexts.size < 5, "max_active_conversations");
      assert.ok(text.endsWith(" "));
      contexts.set(id, message.flush ? speak(id, text) : undefined);
    };
  }
}
