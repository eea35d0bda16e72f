// Twilio's Messaging API, for a WhatsApp sender. The official SDK signs the webhooks.

import assert from "node:assert/strict";
import { getExpectedTwilioSignature } from "twilio/lib/webhooks/webhooks.js";
import { startMock } from "../support/server.js";
import { ChannelMock, phoneOf } from "./channel.js";

const ACCOUNT = "AC0123";
const FROM = "whatsapp:+15555550100";

export class Twilio extends ChannelMock {
  secrets = { TWILIO: "twilio-auth-token" };

  /** Media is redirected to another host, which must not see the account's credentials. */
  async start() {
    await super.start();
    this.storage = await startMock(({ url, headers }) => {
      if (headers.authorization) this.violations.push("credentials followed a redirect");
      return this.serve(url.slice(1));
    });
    const { stop } = this;
    this.stop = () => [stop, this.storage.stop].forEach((close) => close());
    return this;
  }

  get service() {
    return {
      kind: "twilio",
      accountSid: ACCOUNT,
      authToken: "{{secrets.TWILIO}}",
      from: FROM,
      webhookUrl: this.webhookUrl,
      baseUrl: this.url,
    };
  }

  idOf = (customer) => `+${phoneOf(customer).replace("549", "54")}`;

  webhook(fields, url = this.webhookUrl) {
    const signature = getExpectedTwilioSignature(this.secrets.TWILIO, url, fields);
    const headers = {
      "x-twilio-signature": signature,
      "content-type": "application/x-www-form-urlencoded",
    };
    return { url, headers, body: String(new URLSearchParams(fields)) };
  }

  text(customer, Body, more) {
    const addresses = { From: `whatsapp:+${phoneOf(customer)}`, To: FROM, ProfileName: "Ana" };
    return this.webhook({
      MessageSid: `SM${this.nextId()}`,
      ...addresses,
      Body,
      NumMedia: "0",
      ...more,
    });
  }

  /** Options are a numbered list here. */
  tap(customer, _message, index) {
    return this.text(customer, String(index + 1));
  }

  attach(customer, file) {
    const MediaUrl0 = `${this.url}/media/${this.keep(file)}`;
    return this.text(customer, "", { NumMedia: "1", MediaUrl0, MediaContentType0: file.mediaType });
  }

  undelivered({ callback }, code) {
    return this.webhook(
      { MessageSid: "SM0", MessageStatus: "undelivered", ErrorCode: String(code) },
      callback,
    );
  }

  error(status, message) {
    return { status, body: { code: 20000 + status, message, status } };
  }

  async answer({ method, url, headers, body }) {
    assert.equal(headers.authorization, `Basic ${btoa(`${ACCOUNT}:${this.secrets.TWILIO}`)}`);
    if (method === "GET") {
      return {
        status: 307,
        headers: { location: url.pathname.replace("/media", this.storage.url) },
      };
    }
    assert.equal(url.pathname, `/2010-04-01/Accounts/${ACCOUNT}/Messages.json`);
    assert.equal(headers["content-type"], "application/x-www-form-urlencoded");
    const form = Object.fromEntries(new URLSearchParams(body));
    assert.equal(form.From, FROM);
    assert.match(form.To, /^whatsapp:(\+\d+|[A-Z]{2}\.\d+)$/);
    const message = { ...(await read(form)), callback: form.StatusCallback };
    const answer = { status: 201, body: { sid: `SM${this.nextId()}`, status: "queued" } };
    return this.accept(Number(/\d{1,4}$/.exec(form.To)), message, answer);
  }
}

async function read({ Body, MediaUrl, ContentSid, ContentVariables }) {
  if (ContentSid) {
    return { template: { name: ContentSid, values: Object.values(JSON.parse(ContentVariables)) } };
  }
  if (MediaUrl) {
    assert.equal(new URL(MediaUrl).hostname, "127.0.0.1");
    const response = await fetch(MediaUrl);
    assert.equal(response.status, 200);
    const bytes = Buffer.from(await response.arrayBuffer());
    return { file: { mediaType: response.headers.get("content-type"), bytes } };
  }
  assert.ok(Body.trim() && Body.length <= 1600);
  return { text: Body };
}
