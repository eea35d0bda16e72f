// Bursts, slow actions and crashes: the ways in which delivery is reported to go wrong.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { seconds } from "../mocks/channel.js";
import { Telegram } from "../mocks/telegram.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually, startMock } from "../support/server.js";
import { ASK_DOCUMENT, exchange, HANDOFF, received, startWorkspace } from "./workspace.js";

const workspace = await startWorkspace();
const { server, provider } = workspace;
after(workspace.stop);
const patient = await workspace.connect(WhatsApp, "patient", {});
const mock = await workspace.connect(WhatsApp, "whatsapp");

/** Makes the provider's API wait until the function it returns is called. */
function holdProvider() {
  const { promise, resolve } = Promise.withResolvers();
  provider.hold = promise;
  return resolve;
}

test("three fragments, whatever their order of arrival, are one turn and one lookup", async () => {
  const fragments = ["hola", "no tengo internet", "30111222"];
  const webhooks = fragments.map((text, at) =>
    patient.text(1, text, { timestamp: String(seconds() - 2 + at) }),
  );
  await Promise.all(webhooks.toReversed().map((webhook) => patient.post(webhook)));
  await received(patient, 1, 1);
  assert.deepEqual(patient.texts(1), ["Cuenta 30111222 al día."]);
  assert.equal(provider.calls("30111222").length, 1);
  assert.deepEqual(await workspace.heard("patient", "AR.1"), [fragments.join("\n")]);
});

test("webhooks are acknowledged during a slow action, and what they brought is read next", async () => {
  await exchange(mock, 2, "quiero pagar");
  const release = holdProvider();
  assert.equal((await mock.post(mock.text(2, "30111002"))).status, 200);
  await eventually(() => assert.equal(provider.calls("30111002").length, 1));
  assert.equal((await mock.post(mock.text(2, "cambiar de plan"))).status, 200);
  assert.deepEqual(mock.texts(2), [ASK_DOCUMENT]);
  release();
  await received(mock, 2, 3);
  assert.deepEqual(mock.texts(2), [ASK_DOCUMENT, "Pagá en https://pay.example/30111002", "¿Cuál?"]);
  assert.equal(provider.calls("30111002").length, 1);
});

test("a POST that hangs is sent once, a GET that fails three times, and both take error", async () => {
  const payment = await server.call("GET", "/v1/tools/payment");
  await server.install({ tools: { payment: { ...payment, timeoutMs: 1500 } } });
  for (const [customer, request, dni, calls] of [
    [30, "quiero pagar", "40800001", 1],
    [31, "no tengo internet", "50300001", 3],
  ]) {
    await exchange(mock, customer, request);
    assert.equal((await exchange(mock, customer, dni)).text, HANDOFF);
    assert.equal(provider.calls(dni).length, calls);
  }
  await server.install({ tools: { payment } });
});

test("a customer's words reach the API intact, its digits come back, and no redirect is followed", async (context) => {
  const elsewhere = await startMock(() => ({}));
  const api = await startMock(({ method }) =>
    method === "POST"
      ? { body: '{"n":12345678901234567891}' }
      : { status: 302, headers: { location: elsewhere.url } },
  );
  context.after(() => [api, elsewhere].forEach((it) => it.stop()));
  const params = { note: "{{note}}" };
  const nodes = {
    start: { type: "start", next: "ask" },
    ask: { type: "collect", variable: "note", prompt: "¿Nota?", obtained: "send", missing: "end" },
    send: { type: "action", tool: "send", params, saveAs: "sent", ok: "find", error: "end" },
    find: { type: "action", tool: "find", params, ok: "end", error: "tell" },
    tell: { type: "reply", template: "Nota {{sent.n}}", next: "end" },
    end: { type: "end" },
  };
  const variables = { note: { type: "text" }, sent: { type: "object" } };
  await server.install({
    tools: {
      send: { kind: "http", method: "POST", url: api.url },
      find: { kind: "http", url: `${api.url}/notes/{{note}}` },
    },
    flows: [{ format: 1, id: "note", when: "dejar nota", variables, nodes }],
    agents: [{ ...(await server.call("GET", "/v1/agents/isp")), id: "notes", flows: ["note"] }],
  });
  const notes = await workspace.connect(WhatsApp, "notes", { agent: "notes", burstMs: 0 });
  const note = '../x?y=1 "a"\nb\\';
  await exchange(notes, 1, "dejar nota");
  assert.equal((await exchange(notes, 1, note)).text, "Nota 12345678901234567891");
  const [sent, sought] = api.requests;
  assert.deepEqual(JSON.parse(sent.body), { note });
  assert.deepEqual(sought.url.split("/").map(decodeURIComponent), ["", "notes", note]);
  assert.deepEqual(elsewhere.requests, []);
});

test("one customer's failing delivery holds back nobody else", async () => {
  mock.fault = (customer) => (customer === 3 ? 500 : undefined);
  await mock.post(mock.text(3, "no tengo internet"));
  await eventually(async () => {
    const [{ delivery }] = await workspace.entries("whatsapp", "AR.3");
    assert.equal(delivery.state, "retrying");
  });
  await exchange(mock, 4, "no tengo internet");
  mock.fault = () => undefined;
  await received(mock, 3, 1);
  await eventually(async () => {
    assert.equal((await workspace.entries("whatsapp", "AR.3"))[0].delivery, undefined);
  });
});

test("another bot's auto-replies get bounded answers, then silence and one ticket", async () => {
  const text = "Gracias por escribir. Responderemos pronto.";
  for (let count = 1; count <= 50; count++) {
    await mock.post(mock.text(5, text));
    await eventually(async () =>
      assert.equal((await workspace.heard("whatsapp", "AR.5")).length, count),
    );
  }
  assert.ok(mock.delivered(5).length <= 20, `${mock.delivered(5).length} replies`);
  await workspace.ticket("whatsapp", "AR.5");
  const tickets = await workspace.everything("/v1/tickets");
  assert.equal(tickets.filter(({ customer }) => customer === "AR.5").length, 1);
});

test("a timeout speaks on the channel once, and never while an answer waits in a burst", async () => {
  const slow = await workspace.connect(Telegram, "slow", { burstMs: 30_000 });
  for (const [customer, flow] of ["hurried", "survey"].entries()) {
    await server.call("POST", "/v1/channels/slow/runs", {
      id: "1",
      customer: slow.idOf(customer),
      flow,
    });
  }
  await slow.post(slow.text(1, "sí"));
  await Promise.all([received(slow, 0, 2), received(slow, 1, 2)]);
  assert.deepEqual(slow.texts(0), ["¿Anda?", HANDOFF]);
  assert.deepEqual(slow.texts(1), ["¿Anda?", "Anotado."]);
});

test("a flood is refused once 200 messages wait, and none that was taken is lost", async () => {
  await exchange(mock, 8, "quiero pagar");
  const release = holdProvider();
  await mock.post(mock.text(8, "30111008"));
  await eventually(() => assert.equal(provider.calls("30111008").length, 1));
  const texts = Array.from({ length: 200 }, (_, index) => `eh ${index}`);
  const messages = texts.map((body) => mock.content(8, "text", { body }));
  assert.equal((await mock.post(mock.webhook({ messages }))).status, 200);
  assert.equal((await mock.post(mock.text(8, "una más"))).status, 429);
  release();
  await eventually(async () => {
    assert.equal((await workspace.heard("whatsapp", "AR.8"))[2], texts.join("\n"));
  });
});

test("what was acknowledged is answered after kill -9, with no further webhook", async () => {
  assert.equal((await patient.post(patient.text(6, "no tengo internet"))).status, 200);
  await server.restart();
  assert.equal((await received(patient, 6, 1))[0].text, ASK_DOCUMENT);
});

test("a write cut off by kill -9 is not sent again", async () => {
  await exchange(mock, 7, "quiero pagar");
  const release = holdProvider();
  await mock.post(mock.text(7, "30111007"));
  await eventually(() => assert.equal(provider.calls("30111007").length, 1));
  await server.restart();
  release();
  assert.equal((await workspace.ticket("whatsapp", "AR.7")).reason, "failed");
  assert.equal(provider.calls("30111007").length, 1);
});
