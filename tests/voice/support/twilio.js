// Twilio Voice: its webhooks, Media Streams and REST API. The official SDK signs the requests.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { getExpectedTwilioSignature } from "twilio/lib/webhooks/webhooks.js";
import { WebSocket } from "ws";
import { decode } from "./audio.js";
import { Caller } from "./caller.js";
import { assertFields, Service } from "./service.js";

export const ACCOUNT = "AC0123";
export const TOKEN = "twilio-token";
export const NUMBER = "+541150000000";
export const CUSTOMER = "+5491155550000";

const sid = (prefix) => prefix + randomBytes(16).toString("hex");
const signed = (url, fields, token = TOKEN) => ({
  "x-twilio-signature": getExpectedTwilioSignature(token, url, fields),
});

export function webhook(url, fields, token) {
  const body = new URLSearchParams(fields);
  return fetch(url, { method: "POST", body, headers: signed(url, fields, token) });
}

/** Calls the host's webhook as a ringing phone does, and gives the stream that it asks for. */
export async function ring(url, more) {
  const call = { CallSid: sid("CA"), AccountSid: ACCOUNT, Direction: "inbound" };
  const fields = { ...call, From: CUSTOMER, To: NUMBER, ...more };
  const response = await webhook(url, fields);
  const twiml = await response.text();
  assert.equal(response.headers.get("content-type"), "text/xml", twiml);
  const [, streamUrl] = /^<Response><Connect><Stream url="(ws[^"?]+)">/.exec(twiml);
  const pairs = [...twiml.matchAll(/<Parameter name="(\w+)" value="([^"]*)"\/>/g)];
  for (const [, name, value] of pairs) assert.ok(name.length + value.length < 500);
  const parameters = Object.fromEntries(pairs.map((pair) => pair.slice(1)));
  return { id: fields.CallSid, url: streamUrl, parameters };
}

export async function openStream({ id, url, parameters }, token) {
  const socket = new WebSocket(url, { headers: signed(url, {}, token), perMessageDeflate: false });
  await once(socket, "open");
  const streamSid = sid("MZ");
  let sequence = 0;
  const send = (event, content) => {
    const sequenceNumber = String(++sequence);
    socket.send(JSON.stringify({ event, sequenceNumber, streamSid, [event]: content }));
  };
  socket.send(JSON.stringify({ event: "connected", protocol: "Call", version: "1.0.0" }));
  send("start", {
    accountSid: ACCOUNT,
    callSid: id,
    streamSid,
    tracks: ["inbound"],
    customParameters: parameters,
    mediaFormat: { encoding: "audio/x-mulaw", sampleRate: 8000, channels: 1 },
  });
  return { socket, streamSid, send };
}

export function media(frame, index) {
  const [chunk, timestamp] = [index + 1, index * 20].map(String);
  return { track: "inbound", chunk, timestamp, payload: frame.toString("base64") };
}

export class TwilioCaller extends Caller {
  clears = 0;
  losesMarks = false;
  #frames = 0;

  async dial(url, fields) {
    const stream = await ring(url, fields);
    Object.assign(this, { id: stream.id }, await openStream(stream));
    this.socket.on("close", () => this.end());
    this.socket.on("message", (text) => {
      try {
        this.#receive(JSON.parse(text));
      } catch (error) {
        this.violations.push(error.stack);
      }
    });
    this.begin();
    return this;
  }

  #receive({ event, streamSid, ...rest }) {
    assert.equal(streamSid, this.streamSid);
    assert.match(event, /^(media|mark|clear)$/);
    assert.deepEqual(Object.keys(rest), event === "clear" ? [] : [event]);
    if (event === "mark") this.queue.push(rest.mark.name);
    if (event === "media") {
      for (const sample of decode(Buffer.from(rest.media.payload, "base64"))) {
        this.queue.push(sample);
      }
    }
    if (event === "clear") {
      this.clears++;
      for (const next of this.queue.splice(0)) if (typeof next === "string") this.reach(next);
    }
  }

  transmit = (frame) => this.send("media", media(frame, this.#frames++));
  reach = (name) => this.losesMarks || this.send("mark", { name });

  press(keys) {
    for (const digit of keys) this.send("dtmf", { track: "inbound_track", digit });
  }

  hangUp() {
    this.send("stop", { accountSid: ACCOUNT, callSid: this.id });
    this.socket.close();
  }
}

export class TwilioApi extends Service {
  /** The forms of the calls placed, and the new instructions given to live ones. */
  placed = [];
  updates = [];
  callers = [];

  answer({ method, path, headers, body }, response) {
    assert.equal(method, "POST");
    assert.equal(headers.authorization, `Basic ${btoa(`${ACCOUNT}:${TOKEN}`)}`);
    assert.equal(headers["content-type"], "application/x-www-form-urlencoded");
    const [, id] = /^\/2010-04-01\/Accounts\/AC0123\/Calls(?:\/(\w+))?\.json$/.exec(path);
    const form = Object.fromEntries(new URLSearchParams(String(body)));
    const reply = (status, value) => response.writeHead(status).end(JSON.stringify(value));
    if (!id) {
      assertFields(form, "To From Url StatusCallback MachineDetection");
      if (!/^\+\d+$/.test(form.To)) return reply(400, { code: 21211, message: "Invalid 'To'" });
      this.placed.push({ ...form, sid: sid("CA") });
      return reply(201, { sid: this.placed.at(-1).sid });
    }
    const caller = this.callers.find((caller) => caller.id === id);
    if (caller.isOver) return reply(400, { code: 21220, message: "Call is not in-progress" });
    assertFields(form, "Twiml");
    assert.ok(form.Twiml.length <= 4000);
    this.updates.push(form.Twiml);
    // New instructions end the stream, which may be seen before their answer is.
    caller.hangUp();
    reply(200, { sid: id });
  }
}
