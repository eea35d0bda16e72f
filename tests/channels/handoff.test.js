// The bot never talks over a person, and always comes back.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, describe, test } from "node:test";
import { phoneOf, seconds } from "../mocks/channel.js";
import { Chatwoot } from "../mocks/chatwoot.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually } from "../support/server.js";
import { ASK_DOCUMENT, exchange, HANDOFF, received, startWorkspace } from "./workspace.js";

const workspace = await startWorkspace();
const { server } = workspace;
after(workspace.stop);
const whatsapp = await workspace.connect(WhatsApp, "whatsapp");
const chatwoot = await workspace.connect(Chatwoot, "chatwoot");

async function escalate(mock, customer) {
  await exchange(mock, customer, "no tengo internet");
  assert.equal((await exchange(mock, customer, "40400001")).text, HANDOFF);
  if (mock === chatwoot) await eventually(() => assert.equal(mock.statuses.get(customer), "open"));
  return workspace.ticket(mock === chatwoot ? "chatwoot" : "whatsapp", mock.idOf(customer));
}

/** The customer writes, and staff can see it. */
async function writeUnanswered(channel, mock, customer, text) {
  await mock.post(mock.text(customer, text));
  await eventually(async () =>
    assert.equal((await workspace.heard(channel, mock.idOf(customer))).at(-1), text),
  );
}

describe("handoff", { concurrency: true }, () => {
  test("after an escalation only staff answer, until they resolve the ticket", async () => {
    const ticket = await escalate(whatsapp, 1);
    await writeUnanswered("whatsapp", whatsapp, 1, "hola??");
    await server.call("POST", `/v1/tickets/${ticket.id}/replies`, {
      id: randomUUID(),
      text: "Lo reviso yo.",
    });
    await received(whatsapp, 1, 3);
    await server.call("POST", `/v1/tickets/${ticket.id}/resolve`);
    await exchange(whatsapp, 1, "cambiar de plan");
    assert.deepEqual(whatsapp.texts(1), [ASK_DOCUMENT, HANDOFF, "Lo reviso yo.", "¿Cuál?"]);
  });

  test("staff who write from the WhatsApp Business app silence the bot", async () => {
    const echo = {
      id: "wamid.echo",
      to: phoneOf(2),
      timestamp: String(seconds()),
      type: "text",
      text: { body: "Hola" },
    };
    await whatsapp.post(whatsapp.webhook({ message_echoes: [echo] }, "smb_message_echoes"));
    await whatsapp.post(whatsapp.text(2, "no tengo internet"));
    await eventually(async () => {
      assert.deepEqual(await workspace.heard("whatsapp", "+541155550002"), ["no tengo internet"]);
    });
    assert.deepEqual(whatsapp.delivered(2), []);
  });

  test("a reply still waiting in the outbox is dropped when staff write", async () => {
    whatsapp.fault = (customer, { text }) =>
      customer === 3 && text === ASK_DOCUMENT ? 500 : undefined;
    await whatsapp.post(whatsapp.text(3, "no tengo internet"));
    const { id } = await workspace.conversation("whatsapp", "AR.3");
    await server.call("POST", `/v1/conversations/${id}/replies`, {
      id: randomUUID(),
      text: "Lo reviso yo.",
    });
    await received(whatsapp, 3, 1);
    assert.deepEqual(whatsapp.texts(3), ["Lo reviso yo."]);
    assert.deepEqual((await workspace.entries("whatsapp", "AR.3"))[0].delivery, {
      state: "dropped",
    });
  });

  test("Chatwoot: an escalation leaves a note and opens the conversation", async () => {
    await escalate(chatwoot, 1);
    assert.match(chatwoot.notes.get(1)[0], /failed[^]*dni: 40400001/);
  });

  for (const [customer, status] of [
    [2, "resolved"],
    [3, "pending"],
  ]) {
    test(`Chatwoot: staff reply, then mark it ${status}, and the bot is back`, async () => {
      const { id } = await escalate(chatwoot, customer);
      await chatwoot.post(chatwoot.staff(customer, "Lo reviso yo."));
      await writeUnanswered("chatwoot", chatwoot, customer, "quiero pagar");
      await chatwoot.post(chatwoot.status(customer, status));
      assert.notEqual((await server.call("GET", `/v1/tickets/${id}`)).status, "open");
      await exchange(chatwoot, customer, "cambiar de plan");
      assert.deepEqual(chatwoot.texts(customer), [ASK_DOCUMENT, HANDOFF, "¿Cuál?"]);
    });
  }

  test("Chatwoot: the bot comes back even if the webhook that said so was lost", async () => {
    await escalate(chatwoot, 4);
    chatwoot.statuses.set(4, "pending");
    assert.equal((await exchange(chatwoot, 4, "cambiar de plan")).text, "¿Cuál?");
  });

  test("Chatwoot: resolving the ticket in Cauce resolves the conversation", async () => {
    const { id } = await escalate(chatwoot, 5);
    await server.call("POST", `/v1/tickets/${id}/resolve`);
    await eventually(() => assert.equal(chatwoot.statuses.get(5), "resolved"));
  });

  test("Chatwoot: when staff write first no flow starts, but their notes change nothing", async () => {
    await chatwoot.post(chatwoot.staff(6, "Hola, te escribo por tu reclamo."));
    await writeUnanswered("chatwoot", chatwoot, 6, "no tengo internet");
    await eventually(() => assert.equal(chatwoot.statuses.get(6), "open"));
    assert.deepEqual(chatwoot.delivered(6), []);

    await chatwoot.post(chatwoot.staff(7, "Cliente antiguo.", { private: true }));
    assert.equal((await exchange(chatwoot, 7, "no tengo internet")).text, ASK_DOCUMENT);
  });

  test("Chatwoot: a reply that the model is still wording is dropped when staff write", async () => {
    const { promise, resolve } = Promise.withResolvers();
    const model = await workspace.addModelAgent("worded", () => promise);
    const mock = await workspace.connect(Chatwoot, "worded", { agent: "worded", burstMs: 0 });
    await mock.post(mock.text(1, "saludo personalizado"));
    await eventually(() => assert.equal(model.requests.length, 1));
    assert.equal((await mock.post(mock.staff(1, "Lo reviso yo."))).status, 200);
    resolve({ status: 400 });
    await eventually(async () =>
      assert.equal((await workspace.heard("worded", "1", "worded")).length, 1),
    );
    await eventually(() => assert.equal(mock.statuses.get(1), "open"));
    await mock.post(mock.status(1, "resolved"));
    await exchange(mock, 1, "no tengo internet");
    assert.deepEqual(mock.texts(1), [ASK_DOCUMENT]);
  });
});
