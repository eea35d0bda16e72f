// Telegram's Bot API. `@grammyjs/types` says which parameters each method has.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import ts from "typescript";
import { ChannelMock, fileOf, formOf, seconds } from "./channel.js";

// Beyond 32 bits, as real ids are.
const FIRST_ID = 7_000_000_000;

const declarations = new URL("../../node_modules/@grammyjs/types/methods.d.ts", import.meta.url);
const { statements } = ts.createSourceFile("methods.d.ts", readFileSync(declarations, "utf8"), 99);
const methods = statements.find(({ name }) => name?.text === "ApiMethods").type.members;

export function checkParameters(method, parameters) {
  const { members } = methods.find(({ name }) => name.text === method).parameters[0].type;
  for (const key of Object.keys(parameters)) {
    assert.ok(
      members.some(({ name }) => name.text === key),
      `${method} has no ${key}`,
    );
  }
  for (const { name, questionToken } of members) {
    assert.ok(questionToken || name.text in parameters, `${method} needs ${name.text}`);
  }
}

export class Telegram extends ChannelMock {
  secrets = { TG_TOKEN: "1234:bot-token", TG_HOOK: "tg-webhook-secret" };

  get service() {
    return {
      kind: "telegram",
      botToken: "{{secrets.TG_TOKEN}}",
      webhookSecret: "{{secrets.TG_HOOK}}",
      baseUrl: this.url,
    };
  }

  idOf = (customer) => String(FIRST_ID + customer);

  webhook(update) {
    const headers = { "x-telegram-bot-api-secret-token": this.secrets.TG_HOOK };
    return { headers, body: JSON.stringify({ update_id: this.nextId(), ...update }) };
  }

  #message(customer) {
    const id = FIRST_ID + customer;
    const from = { id, is_bot: false, first_name: "Ana" };
    return { message_id: this.nextId(), date: seconds(), from, chat: { id, type: "private" } };
  }

  message(customer, content) {
    return this.webhook({ message: { ...this.#message(customer), ...content } });
  }

  text(customer, text) {
    return this.message(customer, { text });
  }

  tap(customer, { options }, index) {
    const message = this.#message(customer);
    const query = { id: `q${this.nextId()}`, from: message.from, message, data: options[index].id };
    return this.webhook({ callback_query: query });
  }

  attach(customer, file) {
    const file_id = this.keep(file);
    const photo = [
      { file_id: "thumbnail", width: 90, height: 90 },
      { file_id, width: 800, height: 800 },
    ];
    const document = { file_id, file_name: file.name, mime_type: file.mediaType };
    return this.message(customer, file.mediaType === "image/jpeg" ? { photo } : { document });
  }

  error(status, description) {
    const parameters = status === 429 ? { retry_after: 1 } : undefined;
    return { status, body: { ok: false, error_code: status, description, parameters } };
  }

  async answer(request) {
    const [, isFile, token, method] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url.pathname);
    assert.equal(token, this.secrets.TG_TOKEN);
    if (isFile) return this.serve(method.replace("files/", ""));
    const isJson = request.headers["content-type"] === "application/json";
    const body = isJson ? JSON.parse(request.body) : Object.fromEntries(await formOf(request));
    checkParameters(method, body);
    if (method === "getFile") {
      assert.ok(this.files.has(body.file_id));
      return { body: { ok: true, result: { file_path: `files/${body.file_id}` } } };
    }
    if (method === "setWebhook") {
      if (!/^[\w-]{1,256}$/.test(body.secret_token)) {
        return this.error(400, "Bad Request: secret token contains unallowed characters");
      }
      this.registered = body;
      return { body: { ok: true, result: true } };
    }
    if (method === "sendChatAction") {
      assert.equal(body.action, "typing");
      this.typing.push(body.chat_id);
      return { body: { ok: true, result: true } };
    }
    const message = method === "sendMessage" ? readText(body) : await readFile(body);
    return this.accept(body.chat_id - FIRST_ID, message, { body: { ok: true, result: {} } });
  }
}

function readText({ text, reply_markup }) {
  assert.ok(text.trim() && text.length <= 4096);
  const options = reply_markup?.inline_keyboard.flat().map((button) => {
    assert.ok(button.text && Buffer.byteLength(button.callback_data) <= 64);
    return { id: button.callback_data, title: button.text };
  });
  return { text, options };
}

async function readFile({ photo, document }) {
  const file = photo ?? document;
  return { file: typeof file === "string" ? { url: file } : await fileOf(file) };
}
