// Meta's Cloud API. `whatsapp-api-js` is the judge of what may be sent.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import * as sdk from "whatsapp-api-js/messages";
import { ChannelMock, fileOf, formOf, phoneOf, seconds } from "./channel.js";

const NUMBER_ID = "1055";
const CODES = { 400: 100, 401: 190, 403: 131026, 429: 130429, 500: 131000 };

export class WhatsApp extends ChannelMock {
  secrets = { WA_TOKEN: "wa-access-token", WA_APP: "wa-app-secret", WA_VERIFY: "wa-verify-token" };

  get service() {
    return {
      kind: "whatsapp",
      phoneNumberId: NUMBER_ID,
      accessToken: "{{secrets.WA_TOKEN}}",
      appSecret: "{{secrets.WA_APP}}",
      verifyToken: "{{secrets.WA_VERIFY}}",
      baseUrl: `${this.url}/v26.0`,
    };
  }

  idOf = (customer) => `AR.${customer}`;

  webhook(value, field = "messages") {
    const metadata = { phone_number_id: NUMBER_ID, display_phone_number: "15555550100" };
    const changes = [{ field, value: { messaging_product: "whatsapp", metadata, ...value } }];
    // Meta escapes all but ASCII, so a signature checked on re-serialized JSON fails.
    const body = JSON.stringify({
      object: "whatsapp_business_account",
      entry: [{ id: "1", changes }],
    }).replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    const signature = createHmac("sha256", this.secrets.WA_APP).update(body).digest("hex");
    return { body, headers: { "x-hub-signature-256": `sha256=${signature}` } };
  }

  /** One item of a webhook's `messages`. */
  content(customer, type, content, more) {
    return {
      id: `wamid.${this.nextId()}`,
      timestamp: String(seconds()),
      from: phoneOf(customer),
      from_user_id: this.idOf(customer),
      type,
      [type]: content,
      ...more,
    };
  }

  message(...content) {
    const message = this.content(...content);
    const contact = {
      wa_id: message.from,
      user_id: message.from_user_id,
      profile: { name: "Ana" },
    };
    return this.webhook({ contacts: [contact], messages: [message] });
  }

  text(customer, body, more) {
    return this.message(customer, "text", { body }, more);
  }

  tap(customer, { interactive, options }, index) {
    const type = `${interactive}_reply`;
    return this.message(customer, "interactive", { type, [type]: options[index] });
  }

  attach(customer, file) {
    const type = /^(image|audio)\//.exec(file.mediaType)?.[1] ?? "document";
    const content = { id: this.keep(file), mime_type: file.mediaType, filename: file.name };
    return this.message(customer, type, content);
  }

  /** The report that follows a message which was accepted and then not delivered. */
  undelivered({ reference }, code) {
    const status = { id: "wamid.x", status: "failed", timestamp: String(seconds()) };
    const errors = [{ code, title: "Message undeliverable" }];
    return this.webhook({ statuses: [{ ...status, errors, biz_opaque_callback_data: reference }] });
  }

  error(status, message) {
    const error = { code: CODES[status], message, type: "OAuthException" };
    return { status: status === 500 || status === 401 ? status : 400, body: { error } };
  }

  async answer(request) {
    assert.equal(request.headers.authorization, `Bearer ${this.secrets.WA_TOKEN}`);
    const route = `${request.method} ${request.url.pathname}`;
    const id = route.split("/").at(-1);
    if (route === `POST /v26.0/${NUMBER_ID}/messages`) return this.#send(JSON.parse(request.body));
    if (route === `POST /v26.0/${NUMBER_ID}/media`) {
      const form = await formOf(request);
      assert.equal(form.get("messaging_product"), "whatsapp");
      return { body: { id: this.keep(await fileOf(form.get("file"))) } };
    }
    if (route === `GET /lookaside/${id}`) return this.serve(id);
    assert.equal(route, `GET /v26.0/${id}`);
    if (!this.files.has(id)) return this.error(400, "no such media");
    return {
      body: { url: `${this.url}/lookaside/${id}`, mime_type: this.files.get(id).mediaType },
    };
  }

  #send(body) {
    assert.equal(body.messaging_product, "whatsapp");
    if (body.typing_indicator) {
      const { message_id, ...rest } = body;
      const expected = { status: "read", typing_indicator: { type: "text" } };
      assert.deepEqual(rest, { messaging_product: "whatsapp", ...expected });
      assert.match(message_id, /^wamid\./);
      this.typing.push(message_id);
      return { body: { success: true } };
    }
    assert.ok(body.biz_opaque_callback_data.length <= 512);
    assert.match(body.to ?? body.recipient, body.to ? /^\+\d+$/ : /^[A-Z]{2}\.\w+$/);
    const customer = Number(body.to?.slice(-4) ?? body.recipient.slice(3));
    const message = { ...this.#read(body.type, body[body.type]), to: body.to ?? body.recipient };
    message.reference = body.biz_opaque_callback_data;
    return this.accept(customer, message, {
      body: { messages: [{ id: `wamid.${this.nextId()}` }] },
    });
  }

  #read(type, content) {
    const sameAs = (expected) => assert.deepEqual(content, JSON.parse(JSON.stringify(expected)));
    if (type === "text") {
      assert.ok(content.body.trim());
      sameAs(new sdk.Text(content.body));
      return { text: content.body };
    }
    if (type === "interactive") {
      const { button, buttons, sections } = content.action;
      const options = buttons?.map(({ reply }) => reply) ?? sections[0].rows;
      const rows = () => options.map((row) => new sdk.Row(row.id, row.title, row.description));
      const action = buttons
        ? new sdk.ActionButtons(...options.map(({ id, title }) => new sdk.Button(id, title)))
        : new sdk.ActionList(button, new sdk.ListSection(undefined, ...rows()));
      sameAs(new sdk.Interactive(action, new sdk.Body(content.body.text)));
      return { text: content.body.text, options, interactive: content.type };
    }
    if (type === "template") {
      const values = content.components.flatMap((part) => part.parameters.map(({ text }) => text));
      const body = new sdk.BodyComponent(...values.map((value) => new sdk.BodyParameter(value)));
      const expected = new sdk.Template(content.name, content.language.code, body);
      assert.deepEqual(content.components, JSON.parse(JSON.stringify(expected.components)));
      return { template: { name: content.name, values } };
    }
    const Media = { image: sdk.Image, document: sdk.Document }[type];
    sameAs(new Media(content.id ?? content.link, "id" in content, undefined, content.filename));
    return { file: content.id ? this.files.get(content.id) : { url: content.link }, shownAs: type };
  }
}
