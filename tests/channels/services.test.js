// What every service's channel must do, on workerd.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { Chatwoot } from "../mocks/chatwoot.js";
import { checkParameters, Telegram } from "../mocks/telegram.js";
import { Twilio } from "../mocks/twilio.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually } from "../support/server.js";
import {
  ASK_DOCUMENT,
  exchange,
  LONG_TEXT,
  PIXEL,
  RECEIPT,
  received,
  startWorkspace,
} from "./workspace.js";

const workspace = await startWorkspace();
const { server, provider } = workspace;
after(workspace.stop);

const mocks = {};
for (const [id, Mock] of Object.entries({
  whatsapp: WhatsApp,
  telegram: Telegram,
  twilio: Twilio,
  chatwoot: Chatwoot,
})) {
  mocks[id] = await workspace.connect(Mock, id);
}

describe("on every service", { concurrency: true }, () => {
  Object.entries(mocks).forEach(([id, mock], index) => {
    const faults = new Map();
    mock.fault = (customer) => faults.get(customer)?.shift();

    test(`${id}: a webhook with a wrong signature is refused and leaves nothing`, async () => {
      const { headers, body } = mock.text(1, "quiero pagar");
      const wrong = Object.entries(headers).map(([name, value]) => [
        name,
        /signature|secret/.test(name) ? `${value.slice(0, -3)}abc` : value,
      ]);
      assert.equal((await mock.post({ headers: wrong, body })).status, 401);
      assert.equal((await mock.post({ body })).status, 401);
      assert.match((await exchange(mock, 1, "cambiar de plan")).text, /^¿Cuál\?/);
    });

    test(`${id}: the same message twice at once causes one write and one reply`, async () => {
      const dni = `3011100${index}`;
      assert.equal((await exchange(mock, 2, "quiero pagar")).text, ASK_DOCUMENT);
      const webhook = mock.text(2, dni);
      await Promise.all([exchange(mock, 2, webhook), mock.post(webhook)]);
      await mock.post(webhook);
      await exchange(mock, 2, "no tengo internet");
      assert.equal(mock.texts(2)[1], `Pagá en https://pay.example/${dni}`);
      assert.equal(mock.texts(2).filter((text) => text.startsWith("Pagá")).length, 1);
      assert.equal(provider.calls(dni).filter(({ method }) => method === "POST").length, 1);
    });

    test(`${id}: options can be chosen, even two with one label`, async () => {
      const plans = await exchange(mock, 3, "cambiar de plan");
      const titles = plans.options?.map(({ title }) => title);
      if (id === "twilio")
        assert.equal(plans.text, "¿Cuál?\n\n1. 100 megas\n2. 300 megas\n3. Fibra total");
      else assert.deepEqual(titles, ["100 megas", "300 megas", "Fibra total"]);
      assert.equal((await exchange(mock, 3, mock.tap(3, plans, 2))).text, "Elegiste la opción 3.");

      const homes = await exchange(mock, 3, "elegir domicilio");
      assert.equal((await exchange(mock, 3, mock.tap(3, homes, 1))).text, "Elegiste la opción 2.");
    });

    [PIXEL, RECEIPT].forEach((file, kind) => {
      test(`${id}: ${file.mediaType} goes both ways unchanged`, async () => {
        const customer = 4 + kind;
        await exchange(mock, customer, "enviar comprobante");
        await exchange(mock, customer, mock.attach(customer, file));
        const [, caption, { file: back }] = await received(mock, customer, 3);
        assert.equal(caption.text, "Recibido:");
        assert.equal(back.mediaType, file.mediaType);
        assert.ok(back.bytes.equals(file.bytes));
      });
    });

    test(`${id}: a long reply arrives whole and in order through a 429 and a 500`, async () => {
      faults.set(6, [429, undefined, 500]);
      await exchange(mock, 6, "leer condiciones");
      await eventually(() => assert.equal(mock.texts(6).join(" "), `${LONG_TEXT} Eso es todo.`));
      assert.deepEqual(faults.get(6), []);
    });

    test(`${id}: staff see a refused message, and the next one goes out`, async () => {
      faults.set(7, [403]);
      await mock.post(mock.text(7, "leer condiciones"));
      await eventually(() => assert.equal(mock.texts(7).at(-1), "Eso es todo."));
      const ticket = await workspace.ticket(id, mock.idOf(7));
      assert.equal(ticket.reason, "delivery_failed");
      assert.match(ticket.attached.cause.en, /the mock was told to fail/);
      const [{ delivery }] = await workspace.entries(id, mock.idOf(7));
      assert.deepEqual(delivery, { state: "failed", cause: ticket.attached.cause });
    });

    test(`${id}: the phone number fills a variable only where the service vouches for it`, async () => {
      const { text } = await exchange(mock, 8, "consultar mi teléfono");
      assert.equal(
        text,
        id === "telegram" ? "¿Cuál es tu número?" : "Tu número es +5491155550008.",
      );
    });
  });
});

test("telegram: a tap is acknowledged in the webhook's answer", async () => {
  const { telegram } = mocks;
  const plans = await exchange(telegram, 20, "cambiar de plan");
  const webhook = telegram.tap(20, plans, 0);
  const { method, ...parameters } = JSON.parse((await telegram.post(webhook)).text);
  checkParameters(method, parameters);
  assert.equal(parameters.callback_query_id, JSON.parse(webhook.body).callback_query.id);
});

test("telegram: connecting registers the channel's address, or says why not", async () => {
  const { telegram, whatsapp } = mocks;
  const connect = (id) => server.request("POST", `/v1/channels/${id}/connect`);
  const { webhookUrl: url, secrets } = telegram;
  assert.deepEqual((await connect("telegram")).body, { url, isRegistered: true });
  assert.deepEqual(telegram.registered, {
    url,
    secret_token: secrets.TG_HOOK,
    allowed_updates: ["message", "callback_query"],
  });
  assert.deepEqual((await connect("whatsapp")).body, {
    url: whatsapp.webhookUrl,
    isRegistered: false,
  });

  await server.install({ secrets: { SPACED: "two words" } });
  const service = { ...telegram.service, webhookSecret: "{{secrets.SPACED}}" };
  await server.call("PUT", "/v1/channels/spaced", { format: 1, agent: "isp", service });
  const { status, body } = await connect("spaced");
  assert.equal(status, 422);
  assert.match(body.detail, /was not registered.*unallowed characters/);
});

test("a slow answer shows as typing", async () => {
  const { whatsapp, telegram } = mocks;
  for (const mock of [whatsapp, telegram]) await exchange(mock, 24, "no tengo internet");
  const { promise, resolve } = Promise.withResolvers();
  provider.hold = promise;
  await whatsapp.post(whatsapp.text(24, "30111024", { id: "wamid.slow" }));
  await telegram.post(telegram.text(24, "30111024"));
  await eventually(() => {
    assert.ok(whatsapp.typing.includes("wamid.slow"));
    assert.ok(telegram.typing.includes(telegram.idOf(24)));
  }).finally(resolve);
  for (const mock of [whatsapp, telegram]) await received(mock, 24, 2);
});

test("telegram: only the customer's own card gives their phone", async () => {
  const { telegram } = mocks;
  for (const [customer, owner] of [
    [21, 21],
    [22, 23],
  ]) {
    const contact = { phone_number: "5491155550021", user_id: Number(telegram.idOf(owner)) };
    await exchange(telegram, customer, telegram.message(customer, { contact }));
    await exchange(telegram, customer, "cambiar de plan");
    const { id } = await workspace.conversation("telegram", telegram.idOf(customer));
    const { identity } = await server.call("GET", `/v1/conversations/${id}`);
    assert.equal(identity.phone, customer === owner ? "+5491155550021" : undefined);
  }
});

test("twilio: the answer is empty TwiML, and a late failure reaches staff", async () => {
  const { twilio } = mocks;
  const answer = await twilio.post(twilio.text(20, "no tengo internet"));
  assert.deepEqual([answer.headers.get("content-type"), answer.text], ["text/xml", "<Response/>"]);
  const [question] = await received(twilio, 20, 1);
  assert.equal((await twilio.post(twilio.undelivered(question, 63016))).status, 200);
  assert.match((await workspace.ticket("twilio", twilio.idOf(20))).attached.cause.en, /63016/);
});

test("an attachment over 16 MB is reported, and its caption still read", async () => {
  const { twilio } = mocks;
  const MediaUrl0 = `${twilio.url}/media/${twilio.keep({ ...RECEIPT, bytes: Buffer.alloc(17 << 20) })}`;
  const webhook = twilio.text(21, "no tengo internet", { NumMedia: "1", MediaUrl0 });
  assert.equal((await exchange(twilio, 21, webhook)).text, ASK_DOCUMENT);
  assert.match((await workspace.ticket("twilio", twilio.idOf(21))).attached.cause.en, /over 16 MB/);
});

test("a token that the service echoes in an error is not shown to staff", async () => {
  const mock = await workspace.connect(Telegram, "echoing");
  mock.accept = () => mock.error(401, `bad token ${mock.secrets.TG_TOKEN}`);
  await mock.post(mock.text(1, "no tengo internet"));
  const { attached } = await workspace.ticket("echoing", mock.idOf(1));
  assert.equal(attached.cause.en, "HTTP 401: bad token [hidden]");
});

test("a channel that does not exist is not found", async () => {
  for (const path of ["main/nothing", "nowhere/whatsapp"]) {
    assert.equal(
      (await server.request("POST", `/channels/${path}`, { body: {}, key: null })).status,
      404,
    );
  }
});
