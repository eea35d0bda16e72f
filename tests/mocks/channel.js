// What the mocks of messaging services share. Customers are numbered from 1.

import { startMock } from "../support/server.js";

export const phoneOf = (customer) => `549115555${String(customer).padStart(4, "0")}`;

export class ChannelMock {
  /** The requests that the real service would have refused. */
  violations = [];
  /** Gives the status with which to fail a send, if any. */
  fault = () => undefined;
  /** The channel's address on the server under test. */
  webhookUrl;
  files = new Map();
  /** What each sign of typing was for: a chat, or the message being answered. */
  typing = [];
  #delivered = new Map();
  #serial = 0;

  async start() {
    const mock = await startMock(async (request) => {
      try {
        return await this.answer({ ...request, url: new URL(request.url, this.url) });
      } catch (error) {
        this.violations.push(`${request.method} ${request.url}: ${error.message}`);
        return this.error(400, error.message);
      }
    });
    return Object.assign(this, mock);
  }

  /** What has reached a customer: `{text, options, file}`, in order. */
  delivered(customer) {
    if (!this.#delivered.has(customer)) this.#delivered.set(customer, []);
    return this.#delivered.get(customer);
  }

  texts(customer) {
    return this.delivered(customer).flatMap((message) => message.text ?? []);
  }

  /** Takes a valid message, unless a fault is due. */
  accept(customer, message, answer) {
    const status = this.fault(customer, message);
    if (status) return this.error(status, "the mock was told to fail");
    this.delivered(customer).push(message);
    return answer;
  }

  /** Sends a webhook that one of the mock's methods made. It may be sent again. */
  async post({ url = this.webhookUrl, headers, body }) {
    const response = await fetch(url, { method: "POST", headers, body });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  nextId() {
    return ++this.#serial;
  }

  keep(file) {
    const id = String(this.nextId());
    this.files.set(id, file);
    return id;
  }

  serve(id) {
    const { mediaType, bytes } = this.files.get(id);
    return { headers: { "content-type": mediaType }, body: bytes };
  }
}

export function formOf({ headers, bytes }) {
  return new Response(bytes, { headers: { "content-type": headers["content-type"] } }).formData();
}

export async function fileOf(blob) {
  return { name: blob.name, mediaType: blob.type, bytes: Buffer.from(await blob.arrayBuffer()) };
}

export const seconds = () => Math.floor(Date.now() / 1000);
