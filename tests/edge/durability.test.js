// Crashes, traps and the passing of time.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { newWorkspace } from "../api/support.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { inThePast, patched } from "../support/patched.js";
import { eventually } from "../support/server.js";
import { customersOnDisk, during, holding, succeed } from "./servers.js";
import {
  AGENT,
  ASK,
  HANDOFF,
  listed,
  startProvider,
  startWorkspace,
  talk,
  texts,
} from "./workspace.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

const provider = await startProvider();
after(provider.stop);

const start = (context, options) => during(context, startWorkspace(provider, options));

describe("durability", { concurrency: 2 }, () => {
  test("after kill -9 conversations go on, tickets are listed and no write is repeated", async (context) => {
    const server = await start(context);
    const payers = { retries: "30000001", "writes again": "30000002", "goes quiet": "30000003" };
    for (const [customer, dni] of Object.entries(payers)) {
      provider.hold(dni);
      await talk(server, customer, "quiero pagar");
      server.say("isp", customer, dni, { id: "cut" }).catch(() => {});
      await provider.called(dni);
    }
    await talk(server, "waits", "no tengo internet");
    const escalated = await talk(server, "escalated", "no tengo internet", "40400001");
    await server.restart();

    assert.deepEqual(texts(await talk(server, "waits", "30000004")), ["Cuenta 30000004 al día."]);
    assert.deepEqual(texts(await server.say("isp", "retries", payers.retries, { id: "cut" })), [
      HANDOFF,
    ]);
    assert.equal((await talk(server, "writes again", payers["writes again"])).status, "human");
    const tickets = await listed(server, "/v1/tickets", 4);
    assert.ok(tickets.some(({ id }) => id === escalated.ticket));
    for (const [customer, dni] of Object.entries(payers)) {
      assert.equal(provider.calls(dni).length, 1);
      const [write] = tickets.find((ticket) => ticket.customer === customer).writes;
      assert.deepEqual([write.tool, write.status ?? null], ["payment", null]);
    }
  });

  test("a trap does not stop the server, and a message that keeps trapping goes to a person", async (context) => {
    // Asking the allocator for more than there is makes the module trap for real, inside the turn.
    const env = patched(`
      const trueSetSuspect = setSuspect;
      setSuspect = (name) => {
        trueSetSuspect(name);
        if (name?.endsWith("poison")) wasm.__wbindgen_malloc(0x7fffffff, 3);
      };`);
    const server = await start(context, { env });
    await talk(server, "bystander", "no tengo internet");
    const poison = () => server.say("isp", "unlucky", "no tengo internet", { id: "poison" });
    await assert.rejects(poison(), /500/);
    assert.deepEqual(texts(await talk(server, "bystander", "30000005")), [
      "Cuenta 30000005 al día.",
    ]);
    const { status, body } = await server.request("POST", "/v1/agents/isp/messages", {
      body: { customer: "unlucky", text: "no tengo internet", id: "poison" },
      headers: { "accept-language": "es-AR,en;q=0.5" },
    });
    assert.deepEqual([status, body.code], [500, "trap"]);
    assert.match(body.detail, /^El servidor falló/);
    const answer = await poison();
    assert.deepEqual([texts(answer), answer.reason], [[HANDOFF], "internal_error"]);
    await listed(server, "/v1/tickets?customer=unlucky");
    await eventually(() => assert.match(server.logs(), /"event":"trap"/));
  });

  test("a timeout that falls due while the server is down is taken once", async (context) => {
    const before = await start(context, { env: inThePast(11 * MINUTE) });
    const { number } = await talk(before, "silent", "reservar visita");
    await talk(before, "prompt", "reservar visita", "30000006");
    const server = await succeed(context, before);
    assert.equal((await listed(server, "/v1/tickets"))[0].customer, "silent");
    const { items } = await server.call(
      "GET",
      `/v1/agents/isp/messages?customer=silent&since=${number}`,
    );
    assert.deepEqual(items.map(texts), [[HANDOFF]]);
  });

  test("a run that has waited three days is over", async (context) => {
    const before = await start(context, { env: inThePast(3 * DAY) });
    await talk(before, "absent", "no tengo internet");
    const server = await succeed(context, before);
    assert.equal((await talk(server, "absent", "hola")).status, "answered");
  });

  test("what never became a conversation is not kept", async (context) => {
    const whatsapp = await new WhatsApp().start();
    context.after(whatsapp.stop);
    const before = await start(context, { env: inThePast(8 * DAY) });
    await before.install({ secrets: whatsapp.secrets });
    const { service } = whatsapp;
    await before.call("PUT", "/v1/channels/whatsapp", { format: 1, agent: "isp", service });
    whatsapp.webhookUrl = `${before.url}/channels/main/whatsapp`;
    const late = whatsapp.undelivered({ reference: "cauce:1:AR.1" }, 131026);
    assert.equal((await whatsapp.post(late)).status, 200);
    assert.equal(customersOnDisk(before), 0);

    const part = "/v1/calls/unfiled/recording/0?agent=isp&phone=%2B541155550001";
    await before.call("PUT", part, "a recording whose record never comes");
    assert.equal(customersOnDisk(before), 1);
    await eventually(() => assert.equal(holding(before, "List", "items"), 1));
    const server = await succeed(context, before);
    await eventually(() => assert.equal(customersOnDisk(server), 0));
  });

  test("a deleted workspace takes its keys and customers with it, and no other's", async (context) => {
    const server = await start(context);
    await talk(server, "ours", "no tengo internet");
    const other = await newWorkspace(server);
    await other.call("PUT", "/v1/agents/isp", { ...AGENT, flows: [] });
    for (let customer = 0; customer < 30; customer++) {
      const message = { customer: `c${customer}`, id: "1", text: "hola" };
      await other.call("POST", "/v1/agents/isp/messages", message);
    }
    await listed(other, "/v1/conversations", 30);
    const path = `/v1/workspaces/${other.id}`;
    await server.call("PUT", path, { name: "Cerrado" });
    assert.deepEqual(await server.call("GET", path), { id: other.id, name: "Cerrado" });

    await server.call("DELETE", path);
    assert.equal((await other.request("GET", "/v1/agents")).status, 401);
    await assert.rejects(server.call("DELETE", path), /404/);
    await assert.rejects(server.call("DELETE", "/v1/workspaces/main"), /409/);
    await eventually(() => assert.equal(customersOnDisk(server), 1));
    assert.deepEqual(texts(await talk(server, "ours", "30000009")), ["Cuenta 30000009 al día."]);
  });

  test("retention erases old conversations, but not one with an open ticket", async (context) => {
    const before = await start(context, { env: inThePast(40 * DAY) });
    await before.call("PUT", "/v1/settings", { retentionDays: 30 });
    await talk(before, "old", "registrar titular", "30000007");
    await talk(before, "pending", "no tengo internet", "40400002");
    await listed(before, "/v1/conversations", 2);
    const server = await succeed(context, before);
    await talk(server, "recent", "registrar titular", "30000008");
    await eventually(async () => {
      const { items } = await server.call("GET", "/v1/conversations");
      assert.deepEqual(
        items.map(({ customer }) => customer),
        ["recent", "pending"],
      );
    });
    assert.deepEqual(texts(await talk(server, "old", "no tengo internet")), [ASK]);
  });
});
