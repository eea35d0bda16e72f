// What is particular to WhatsApp: ids, its limits and its 24-hour window.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { WhatsAppAPI } from "whatsapp-api-js";
import { phoneOf } from "../mocks/channel.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { ASK_DOCUMENT, branches, exchange, received, startWorkspace } from "./workspace.js";

const workspace = await startWorkspace();
const { server } = workspace;
after(workspace.stop);
const mock = await workspace.connect(WhatsApp, "whatsapp");

const template = { name: "invoice_due", language: "es_AR", parameters: ["15.000"] };
function remind(customer, more) {
  const body = {
    id: "invoice-1",
    customer,
    flow: "reminder",
    variables: { amount: 15000 },
    ...more,
  };
  return server.request("POST", "/v1/channels/whatsapp/runs", { body });
}

describe("WhatsApp", { concurrency: true }, () => {
  test("the mock's webhooks are ones that the SDK verifies and reads", async () => {
    const sdk = new WhatsAppAPI({ token: "unused", appSecret: mock.secrets.WA_APP, v: "v26.0" });
    sdk.on.message = ({ message, recipient }) => [message.text.body, recipient.bsuid];
    const { body, headers } = mock.text(1, "señal 👍");
    const read = await sdk.post(JSON.parse(body), body, headers["x-hub-signature-256"]);
    assert.deepEqual(read, ["señal 👍", "AR.1"]);
  });

  test("the handshake gives the challenge back only for the verify token", async () => {
    const shake = (token) =>
      fetch(`${mock.webhookUrl}?hub.mode=subscribe&hub.challenge=1158&hub.verify_token=${token}`);
    assert.equal(await (await shake(mock.secrets.WA_VERIFY)).text(), "1158");
    assert.equal((await shake("guess")).status, 401);
  });

  test("one webhook may hold many customers' messages", async () => {
    const customers = Array.from({ length: 12 }, (_, index) => 100 + index);
    const messages = customers.map((customer) =>
      mock.content(customer, "text", { body: "no tengo internet" }),
    );
    assert.equal((await mock.post(mock.webhook({ messages }))).status, 200);
    for (const customer of customers)
      assert.equal((await received(mock, customer, 1))[0].text, ASK_DOCUMENT);
  });

  test("a user with no phone number is served, and their id is not taken for one", async () => {
    const question = await exchange(
      mock,
      2,
      mock.text(2, "consultar mi teléfono", { from: undefined }),
    );
    assert.deepEqual([question.text, question.to], ["¿Cuál es tu número?", "AR.2"]);
  });

  test("a customer known as +54 11… who writes from 549 11… is the same one", async () => {
    assert.equal((await remind("+541155550003", { template })).status, 200);
    const [notice] = await received(mock, 3, 1);
    assert.deepEqual(notice.template, { name: "invoice_due", values: ["15.000"] });
    const answer = mock.message(3, "button", { payload: "yes", text: "Sí" });
    assert.equal((await exchange(mock, 3, answer)).text, "Gracias, son 15000.");
    assert.equal(mock.delivered(3).length, 2);
  });

  test("inside the window a started flow speaks for itself, once for each id", async () => {
    await exchange(mock, 4, "consultar mi teléfono");
    await remind("+54 11 5555-0004", { template });
    await remind("+54 11 5555-0004", { template });
    await received(mock, 4, 2);
    await exchange(mock, 4, "sí");
    assert.deepEqual(mock.texts(4).slice(1), ["Debés 15000. ¿Pagás hoy?", "Gracias, son 15000."]);
  });

  test("outside the window nothing starts without a template", async () => {
    const refusal = await remind(`+${phoneOf(5)}`);
    assert.deepEqual([refusal.status, refusal.body.code], [409, "window_closed"]);

    const yesterday = String(Math.floor(Date.now() / 1000) - 25 * 3600);
    await mock.post(mock.text(6, "no tengo internet", { timestamp: yesterday }));
    assert.match((await workspace.ticket("whatsapp", "AR.6")).attached.cause.en, /24 hours/);
    assert.equal((await remind("AR.6")).status, 409);
    assert.deepEqual([...mock.delivered(5), ...mock.delivered(6)], []);
  });

  test("a failure reported after the 200 reaches staff", async () => {
    const question = await exchange(mock, 7, "no tengo internet");
    await mock.post(mock.undelivered(question, 131047));
    const ticket = await workspace.ticket("whatsapp", "AR.7");
    assert.equal(ticket.reason, "delivery_failed");
    assert.match(ticket.attached.cause.en, /131047/);
  });

  test("a run follows its customer to a new number, and not to the old one's next owner", async () => {
    await exchange(mock, 8, "no tengo internet");
    const change = { type: "user_changed_user_id", user_id: "AR.9", previous_user_id: "AR.8" };
    await mock.post(mock.message(8, "system", change));
    const newcomer = mock.text(10, "30111222", { from: phoneOf(8) });
    assert.doesNotMatch((await exchange(mock, 10, newcomer)).text, /al día/);
    assert.equal((await exchange(mock, 9, "30111222")).text, "Cuenta 30111222 al día.");
  });

  test("a customer who starts hiding their number stays the same one", async () => {
    await exchange(mock, 11, mock.text(11, "no tengo internet", { from_user_id: undefined }));
    assert.equal((await exchange(mock, 11, "no sé")).text, "No lo pude leer.");
    const hidden = mock.text(11, "30111222", { from: undefined });
    assert.equal((await exchange(mock, 11, hidden)).text, "Cuenta 30111222 al día.");
  });

  test("a customer is erased by their number, and both ids then start afresh", async () => {
    await exchange(mock, 16, "no tengo internet");
    await server.call("DELETE", `/v1/channels/whatsapp/customers/+${phoneOf(16)}`);
    await assert.rejects(workspace.entries("whatsapp", "AR.16"), /404/);
    await exchange(mock, 16, mock.text(16, "cambiar de plan", { from_user_id: undefined }));
    assert.deepEqual(await workspace.heard("whatsapp", "+541155550016"), ["cambiar de plan"]);
  });

  test("a start names what is wrong with it", async () => {
    assert.match((await remind("5555-0017x")).body.detail, /not a phone number/);
    assert.match(
      (await remind("AR.17", { flow: "absent", template })).body.detail,
      /no published flow/,
    );
  });

  test("ten or eleven options with 30-character labels can be told apart", async () => {
    const list = await exchange(mock, 12, "ver sucursales");
    assert.equal(new Set(list.options.map(({ title }) => title)).size, 10);
    assert.deepEqual(
      list.options.map(({ description }) => description),
      branches(10),
    );
    assert.equal((await exchange(mock, 12, mock.tap(12, list, 9))).text, "Elegiste la opción 10.");

    const { text } = await exchange(mock, 12, "listar agencias");
    assert.deepEqual(
      text.split("\n").slice(2),
      branches(11).map((label, at) => `${at + 1}. ${label}`),
    );
    assert.equal((await exchange(mock, 12, "11")).text, "Elegiste la opción 11.");
  });

  test("a second tap on an old button does not answer the next question", async () => {
    const first = await exchange(mock, 13, "desinstalar equipo");
    const second = await exchange(mock, 13, mock.tap(13, first, 0));
    const again = await exchange(mock, 13, mock.tap(13, first, 0));
    assert.equal(again.text, "¿Borramos tu correo?");
    assert.equal((await exchange(mock, 13, mock.tap(13, second, 1))).text, "Hecho.");
  });

  test("a reaction is ignored, and after a voice note text is asked for", async () => {
    await exchange(mock, 14, "no tengo internet");
    await mock.post(mock.message(14, "reaction", { message_id: "wamid.1", emoji: "👍" }));
    const note = { mediaType: "audio/ogg; codecs=opus", bytes: Buffer.from("OggS") };
    assert.match((await exchange(mock, 14, mock.attach(14, note))).text, /escri/i);
    await exchange(mock, 14, "30111222");
    assert.deepEqual(mock.texts(14).slice(2), ["Cuenta 30111222 al día."]);
  });

  test("a file that cannot be downloaded is reported, and its caption still read", async () => {
    const lost = mock.message(15, "image", {
      id: "gone",
      mime_type: "image/png",
      caption: "no tengo internet",
    });
    assert.equal((await exchange(mock, 15, lost)).text, ASK_DOCUMENT);
    assert.equal((await workspace.ticket("whatsapp", "AR.15")).reason, "attachment_lost");
  });
});
