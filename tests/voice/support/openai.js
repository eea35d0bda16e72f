// OpenAI's chat completions, transcription, speech and Realtime.

import assert from "node:assert/strict";
import { decode, encode, fromPcm, RATE, toPcm } from "./audio.js";
import { assertFields, pieces, Service } from "./service.js";

export class OpenAi extends Service {
  /** The bodies of the chat requests, and the events that Realtime was sent. */
  requests = [];
  events = [];
  /** What the model answers, in order: a text, `{text, calls}`, or a function that gives one. */
  replies = [];
  otherwise = (request) => assert.fail(`no reply is left for ${JSON.stringify(request)}`);
  analysis = { summary: "Una llamada.", fields: {} };

  setting(more) {
    return { provider: "openai", baseUrl: `${this.url}/v1`, apiKey: "{{secrets.OPENAI}}", ...more };
  }

  async answer({ method, path, headers, body }, response) {
    assert.equal(headers.authorization, "Bearer openai-key");
    const json = (value) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(value));
    switch (`${method} ${path}`) {
      case "GET /v1/models":
        return json({ object: "list", data: [] });
      case "POST /v1/audio/speech":
        return this.#speak(JSON.parse(body), response);
      case "POST /v1/audio/transcriptions":
        return json(await this.#transcribe(await new Response(body, { headers }).formData()));
      case "POST /v1/chat/completions": {
        const request = JSON.parse(body);
        if (request.stream) return this.#chat(request, response);
        const message = { role: "assistant", content: JSON.stringify(this.analysis) };
        return json({ choices: [{ index: 0, message, finish_reason: "stop" }] });
      }
      default:
        assert.fail(`${method} ${path}`);
    }
  }

  async #reply(request) {
    const next = this.replies.shift() ?? this.otherwise;
    const reply = typeof next === "function" ? await next(request) : next;
    const { text = "", calls = {} } = typeof reply === "string" ? { text: reply } : reply;
    const call = ([name, given]) => {
      const id = `call_${this.requests.length}_${this.events.length}_${name}`;
      return { id, name, arguments: JSON.stringify(given) };
    };
    return { text, calls: Object.entries(calls).map(call) };
  }

  async #chat(request, response) {
    const asked = request.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
    const answered = request.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    assert.deepEqual(answered.sort(), asked.sort(), "each tool call needs its result");
    this.requests.push(request);
    const { text, calls } = await this.#reply(request);
    const offered = request.tools?.map((tool) => tool.function.name) ?? [];
    for (const { name } of calls) assert.ok(offered.includes(name), `${name} is not offered`);
    const write = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    const choice = (delta, finish_reason) => write({ choices: [{ delta, finish_reason }] });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const content of text.match(/\s*\S+|\s+/g) ?? []) choice({ content });
    for (const [index, { id, ...called }] of calls.entries()) {
      choice({ tool_calls: [{ index, id, type: "function", function: called }] });
    }
    choice({}, calls.length ? "tool_calls" : "stop");
    write({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } });
    response.end("data: [DONE]\n\n");
  }

  #speak({ model, input, voice, response_format, ...rest }, response) {
    assert.ok(model && input.trim() && input.length <= 4096);
    assert.deepEqual([response_format, rest], ["pcm", {}]);
    // An odd size, so that pieces end in the middle of a sample.
    const audio = toPcm(this.script.synthesise(voice, input, 24_000));
    for (const piece of pieces(audio, 4097)) response.write(piece);
    response.end();
  }

  async #transcribe(form) {
    const wav = Buffer.from(await form.get("file").arrayBuffer());
    assert.ok(form.get("model") && form.get("file").name.endsWith(".wav"));
    assert.deepEqual([wav.toString("latin1", 8, 12), wav.readUInt32LE(24)], ["WAVE", RATE]);
    return { text: this.script.transcribe(encode(fromPcm(wav.subarray(44)))) };
  }

  connect({ path, query, headers }, send) {
    assert.deepEqual([path, headers.authorization], ["/v1/realtime", "Bearer openai-key"]);
    assert.ok(query.model && !headers["openai-beta"]);
    const [lengths, calls] = [new Map(), new Set()];
    let [session, input, isResponding] = [undefined, [], false];
    const respond = async ({ instructions }) => {
      const dictated = instructions?.replace(/^[^:]*: /, "");
      const reply = dictated ? { text: dictated, calls: [] } : await this.#reply(session);
      const item_id = `item_${this.events.length}`;
      if (reply.text) {
        const audio = encode(this.script.synthesise(session.audio.output.voice, reply.text));
        lengths.set(item_id, (decode(audio).length * 1000) / RATE);
        send({ type: "response.output_audio_transcript.delta", item_id, delta: reply.text });
        for (const piece of pieces(audio, 4000)) {
          send({ type: "response.output_audio.delta", item_id, delta: piece.toString("base64") });
        }
      }
      for (const { id, ...call } of reply.calls) {
        assert.ok(session.tools.some(({ name }) => name === call.name));
        calls.add(id);
        send({ type: "response.function_call_arguments.done", call_id: id, ...call });
      }
      const usage = { input_tokens: 100, output_tokens: 10 };
      send({ type: "response.done", response: { status: "completed", usage } });
    };
    return async (event) => {
      this.events.push(event);
      switch (event.type) {
        case "session.update":
          ({ session } = event);
          assertFields(session, "type instructions output_modalities tools audio");
          assert.ok(session.tools.every(({ type, name }) => type === "function" && name));
          return assert.equal(session.audio.output.format.type, "audio/pcmu");
        case "input_audio_buffer.append":
          return input.push(Buffer.from(event.audio, "base64"));
        case "input_audio_buffer.commit": {
          const audio = Buffer.concat(input);
          assert.ok(audio.length >= RATE / 10, "input_audio_buffer_commit_empty");
          input = [];
          const type = "conversation.item.input_audio_transcription.completed";
          return send({ type, transcript: this.script.transcribe(audio) });
        }
        case "response.create":
          assert.ok(!isResponding, "conversation_already_has_active_response");
          isResponding = true;
          await respond(event.response);
          return (isResponding = false);
        case "response.cancel":
          return send({ type: "error", error: { code: "response_cancel_not_active" } });
        case "conversation.item.truncate":
          return assert.ok(event.audio_end_ms <= lengths.get(event.item_id));
        case "conversation.item.create":
          return assert.ok(event.item.type === "message" || calls.has(event.item.call_id));
        default:
          assert.fail(event.type);
      }
    };
  }
}
