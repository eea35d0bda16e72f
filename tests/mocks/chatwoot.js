// Chatwoot as an agent bot sees it, with a WhatsApp inbox.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { ChannelMock, fileOf, formOf, phoneOf, seconds } from "./channel.js";

const ACCOUNT = 3;
const FIRST_CONVERSATION = 5000;

export class Chatwoot extends ChannelMock {
  secrets = { CW_TOKEN: "cw-bot-token", CW_HOOK: "cw-webhook-secret" };
  /** Each customer's conversation status; `pending` is the bot's. */
  statuses = new Map();
  notes = new Map();

  get service() {
    return {
      kind: "chatwoot",
      baseUrl: this.url,
      accountId: ACCOUNT,
      accessToken: "{{secrets.CW_TOKEN}}",
      webhookSecret: "{{secrets.CW_HOOK}}",
    };
  }

  idOf = String;

  webhook(event) {
    const [body, timestamp] = [JSON.stringify(event), String(seconds())];
    const hmac = createHmac("sha256", this.secrets.CW_HOOK).update(`${timestamp}.${body}`);
    const headers = {
      "x-chatwoot-signature": `sha256=${hmac.digest("hex")}`,
      "x-chatwoot-timestamp": timestamp,
      "x-chatwoot-delivery": randomUUID(),
    };
    return { headers, body };
  }

  #conversation(customer) {
    return {
      id: FIRST_CONVERSATION + customer,
      status: this.statuses.get(customer) ?? "pending",
      channel: "Channel::Whatsapp",
      meta: { sender: { id: customer, name: "Ana", phone_number: `+${phoneOf(customer)}` } },
    };
  }

  text(customer, content, more) {
    if (this.statuses.get(customer) === "resolved") this.statuses.delete(customer);
    const conversation = this.#conversation(customer);
    return this.webhook({
      event: "message_created",
      id: this.nextId(),
      content,
      created_at: new Date().toISOString(),
      message_type: "incoming",
      private: false,
      sender: conversation.meta.sender,
      account: { id: ACCOUNT },
      conversation,
      ...more,
    });
  }

  staff(customer, content, more) {
    const sender = { id: 1, name: "Soporte", type: "user" };
    return this.text(customer, content, { message_type: "outgoing", sender, ...more });
  }

  /** Staff change the conversation's status. */
  status(customer, status) {
    this.statuses.set(customer, status);
    const event = `conversation_${{ open: "opened", pending: "status_changed", resolved: "resolved" }[status]}`;
    return this.webhook({ event, ...this.#conversation(customer) });
  }

  tap(customer, { options }, index) {
    return this.text(customer, options?.[index].title ?? String(index + 1));
  }

  attach(customer, file) {
    const attachments = [
      { file_type: "file", data_url: `${this.url}/redirect/${this.keep(file)}` },
    ];
    return this.text(customer, null, { attachments });
  }

  error(status, error) {
    return { status, body: { error } };
  }

  async answer(request) {
    const { pathname } = request.url;
    if (request.method === "GET") {
      const [, kind, id] = pathname.split("/");
      return kind === "blob"
        ? this.serve(id)
        : { status: 302, headers: { location: `/blob/${id}` } };
    }
    assert.equal(request.headers.api_access_token, this.secrets.CW_TOKEN);
    const route = new RegExp(
      `^/api/v1/accounts/${ACCOUNT}/conversations/(\\d+)/(messages|toggle_status)$`,
    );
    const [, conversation, action] = route.exec(pathname);
    const customer = conversation - FIRST_CONVERSATION;
    const isJson = request.headers["content-type"] === "application/json";
    const body = isJson ? JSON.parse(request.body) : Object.fromEntries(await formOf(request));
    if (action === "toggle_status") {
      assert.ok(["open", "pending", "resolved"].includes(body.status));
      this.#echo(this.status(customer, body.status));
      return { body: { payload: { success: true } } };
    }
    return this.#send(customer, body);
  }

  async #send(customer, body) {
    assert.equal(body.message_type, "outgoing");
    const sender = { id: 1, name: "Cauce", type: "agent_bot" };
    const more = { message_type: "outgoing", sender, private: body.private };
    if (this.statuses.get(customer) !== "resolved")
      this.#echo(this.text(customer, body.content, more));
    if (body.private) {
      this.notes.set(customer, [...(this.notes.get(customer) ?? []), body.content]);
      return { body: { id: this.nextId() } };
    }
    const upload = body["attachments[]"];
    assert.ok(upload || (body.content.trim() && body.content.length <= 4096));
    const options = body.content_attributes?.items;
    assert.equal(body.content_type, options && "input_select");
    const message = upload ? { file: await fileOf(upload) } : { text: body.content, options };
    return this.accept(customer, message, { body: { id: this.nextId() } });
  }

  /** Chatwoot tells the bot of its own doings too. The server may be gone by then. */
  #echo(webhook) {
    this.post(webhook).catch(() => {});
  }
}
