// 200 customers pay while webhooks repeat and cross, WhatsApp fails, and the server is killed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually } from "../support/server.js";
import { ASK_DOCUMENT, HANDOFF, startWorkspace } from "./workspace.js";

const CUSTOMERS = 200;
const AT_ONCE = 40;
const KILLS = 5;
const PATIENCE_MS = 240_000;

function seeded(state) {
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

test("no acknowledged message is lost or run twice, and no write is repeated", async (context) => {
  const workspace = await startWorkspace();
  context.after(workspace.stop);
  const { server, provider } = workspace;
  const mock = await workspace.connect(WhatsApp, "whatsapp", { burstMs: 100 });
  const random = seeded(2027);
  const counts = { faults: 0, copies: 0, kills: 0 };

  // A customer's sends fail twice at most, which bounds the back-off and so the test.
  const failures = new Map();
  mock.fault = (customer) => {
    const failed = failures.get(customer) ?? 0;
    if (failed === 2 || random() > 0.2) return undefined;
    failures.set(customer, failed + 1);
    return ++counts.faults % 2 ? 429 : 500;
  };

  /** As Meta does: several copies, in any order, each until it is acknowledged. */
  function write(customer, texts) {
    const webhooks = texts.map((text) => mock.text(customer, text));
    const copies = webhooks.flatMap((webhook) => (random() < 0.5 ? [webhook, webhook] : [webhook]));
    counts.copies += copies.length - webhooks.length;
    const deliver = (webhook) =>
      eventually(async () => assert.equal((await mock.post(webhook)).status, 200), PATIENCE_MS);
    return Promise.all((random() < 0.5 ? copies : copies.toReversed()).map(deliver));
  }
  const told = (customer, texts) =>
    eventually(
      () => assert.ok(mock.texts(customer).some((text) => texts.includes(text))),
      PATIENCE_MS,
    );

  const dniOf = (customer) => String(30_000_000 + customer);
  const linkOf = (customer) => `Pagá en https://pay.example/${dniOf(customer)}`;
  let restarts = Promise.resolve();
  async function pay(customer) {
    await write(customer, ["hola", "quiero pagar"]);
    await told(customer, [ASK_DOCUMENT]);
    await write(customer, [dniOf(customer)]);
    if (customer % (CUSTOMERS / KILLS) === 20) {
      restarts = restarts.then(() => server.restart()).then(() => counts.kills++);
    }
    // A write whose answer a crash cut off ends with a person, never with a second write.
    await told(customer, [linkOf(customer), HANDOFF]);
  }

  const customers = Array.from({ length: CUSTOMERS }, (_, index) => index + 1);
  const queue = customers.values();
  await Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      for (const customer of queue) await pay(customer);
    }),
  );
  await restarts;

  await eventually(async () => {
    assert.equal((await workspace.everything("/v1/conversations")).length, CUSTOMERS);
  });
  for (const customer of customers) {
    const turns = await workspace.heard("whatsapp", mock.idOf(customer));
    const heard = turns.flatMap((text) => text.split("\n"));
    assert.deepEqual(heard.toSorted(), [dniOf(customer), "hola", "quiero pagar"]);
    const writes = provider.calls(dniOf(customer)).length;
    assert.ok(mock.texts(customer).includes(linkOf(customer)) ? writes === 1 : writes <= 1);
  }
  assert.deepEqual(mock.violations, []);
  assert.equal(counts.kills, KILLS);

  // Only the part that was in flight at a kill comes again, so no later one is between its copies.
  let resent = 0;
  for (const customer of customers) {
    const parts = mock.delivered(customer).map(({ reference, text }) => reference + text);
    const firsts = parts.filter((part, index) => part !== parts[index - 1]);
    assert.equal(new Set(firsts).size, firsts.length);
    assert.ok(parts.length - firsts.length <= KILLS);
    resent += parts.length - firsts.length;
  }
  const handedOff = customers.filter((customer) => mock.texts(customer).includes(HANDOFF)).length;
  assert.ok(handedOff < CUSTOMERS / 2);
  context.diagnostic(JSON.stringify({ ...counts, handedOff, resent }));
});
