// Outgoing webhooks, judged by the official Standard Webhooks library.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, test } from "node:test";
import { Webhook } from "standardwebhooks";
import { Chatwoot } from "../mocks/chatwoot.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually, startMock } from "../support/server.js";
import { exchange, startWorkspace } from "./workspace.js";

const SECRET = `whsec_${randomBytes(32).toString("base64")}`;
const secret = "{{secrets.HOOK}}";

const workspace = await startWorkspace();
const { server } = workspace;
const statuses = new Map();
const company = await startMock(({ body }) => {
  return { status: statuses.get(JSON.parse(body).data.customer)?.shift() };
});
after(() => Promise.all([workspace.stop(), company.stop()]));

await server.install({ secrets: { HOOK: SECRET, WEAK: "password" } });
const webhooks = [
  { url: `${company.url}/all?from=cauce`, secret },
  { url: `${company.url}/tickets`, secret, events: ["ticket.opened"] },
];
await server.call("PUT", "/v1/settings", { webhooks });

/** Waits for that many verified events about a customer. */
function told(customer, count) {
  return eventually(() => {
    const verified = company.requests.map(({ url, headers, body }) => {
      return { url, id: headers["webhook-id"], ...new Webhook(SECRET).verify(body, headers) };
    });
    const events = verified.filter(({ data }) => data.customer === customer);
    assert.equal(events.length, count);
    return events;
  });
}

async function escalate(customer, more) {
  await server.say("isp", customer, "no tengo internet", more);
  return server.say("isp", customer, "40400001", more);
}

test("an escalation is told to those who asked for it, and the test chat's to nobody", async () => {
  await escalate("trial", { test: true });
  const { ticket, conversation } = await escalate("señal");
  const events = await told("señal", 3);
  assert.deepEqual(
    events.map(({ url, type }) => [url, type]),
    [
      ["/all?from=cauce", "run.finished"],
      ["/all?from=cauce", "ticket.opened"],
      ["/tickets", "ticket.opened"],
    ],
  );
  const [{ data: run }, { data: opened }] = events;
  assert.deepEqual(
    [run.conversation, run.flow, run.status, run.reason],
    [conversation, "no-internet", "escalated", "failed"],
  );
  assert.deepEqual([opened.id, opened.attached], [ticket, { dni: "40400001" }]);
  await told("trial", 0);
});

const ends = (events) =>
  events.map(({ data }) => [data.run, data.flow, data.status, data.reason, data.turns]);

test("a run that staff cut short is told once, even if its turn goes on to finish it", async () => {
  const { conversation } = await server.say("isp", "taken", "no tengo internet");
  const { promise, resolve } = Promise.withResolvers();
  workspace.provider.hold = promise;
  const overruled = server.say("isp", "taken", "30000123");
  await eventually(() => assert.equal(workspace.provider.calls("30000123").length, 1));
  const { ticket } = await server.call("POST", `/v1/conversations/${conversation}/take-over`);
  resolve();
  assert.equal((await overruled).status, "human");
  await server.call("POST", `/v1/tickets/${ticket}/resolve`);
  await server.say("isp", "taken", "leer condiciones");
  const [first, second] = ends(await told("taken", 2));
  assert.deepEqual(first, [1, "no-internet", "escalated", "staff", 1]);
  assert.equal(second[2], "ended");
});

test("a run that is waiting when a help desk resolves its conversation is told as abandoned", async () => {
  const mock = await workspace.connect(Chatwoot, "desk");
  await exchange(mock, 7, "no tengo internet");
  await mock.post(mock.status(7, "resolved"));
  assert.deepEqual(ends(await told(mock.idOf(7), 1)), [
    [1, "no-internet", "abandoned", undefined, 1],
  ]);
});

test("a failed delivery is a ticket like any other", async () => {
  const mock = await workspace.connect(WhatsApp, "whatsapp");
  await mock.post(mock.undelivered(await exchange(mock, 1, "no tengo internet"), 131026));
  assert.equal((await told("AR.1", 2))[0].data.reason, "delivery_failed");
});

test("a refused event comes again with its id, even after kill -9, unless it got a 410", async () => {
  statuses.set("gone", [410]).set("busy", [503]);
  for (const customer of ["gone", "busy"]) await server.say("isp", customer, "leer condiciones");
  await eventually(() => assert.match(server.logs(), /webhook_failed.*retrying.*HTTP 503/));
  await server.restart();
  const [first, second] = await told("busy", 2);
  assert.deepEqual(second, first);
  const [gone] = await told("gone", 1);
  await eventually(async () => {
    const { items } = await server.call("GET", "/v1/webhooks/failures");
    const rows = items.map(({ state, id, type, cause }) => [state, id, type, cause.en]);
    assert.deepEqual(rows.toSorted(), [
      ["failed", gone.id, "run.finished", "HTTP 410"],
      ["sent", first.id, "run.finished", "HTTP 503"],
    ]);
  });
});

test("settings that could never work are refused", async () => {
  const { url } = company;
  const cases = [
    [[{ url, secret: SECRET }], /save tokens as secrets/],
    [[{ url, secret: "{{secrets.ABSENT}}" }], /save the secret `ABSENT` first/],
    [[{ url, secret: "{{secrets.WEAK}}" }], /whsec_/],
    [[{ url: "example.com/hook", secret }], /not an http or https address/],
    [[{ url, secret, events: ["ticket.open"] }], /ticket\.opened/],
    [
      [
        { url, secret },
        { url, secret },
      ],
      /different addresses/,
    ],
  ];
  for (const [webhooks, cause] of cases) {
    const { status, text } = await server.request("PUT", "/v1/settings", { body: { webhooks } });
    assert.equal(status, 400);
    assert.match(text, cause);
    assert.ok(!text.includes(SECRET));
  }
  assert.equal((await server.request("DELETE", "/v1/secrets/HOOK")).status, 409);
});
