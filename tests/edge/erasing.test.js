// Erasing while more is happening.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { CALL, newWorkspace } from "../api/support.js";
import { inThePast, patched } from "../support/patched.js";
import { eventually, startServer } from "../support/server.js";
import { customersOnDisk, during, holding, succeed } from "./servers.js";
import { AGENT, listed, startProvider, startWorkspace, talk } from "./workspace.js";

const DAY = 24 * 3600 * 1000;
const provider = await startProvider();
after(() => provider.stop());

/** A server on which each `held` errand waits until a moment after the next `awaited` one. */
const racing = (held, awaited) =>
  patched(`
    const call = callObject;
    let [isHolding, until] = [false, Infinity];
    callObject = async (env, namespace, name, view) => {
      const message = view.slice();
      const errand = new TextDecoder().decode(message.subarray(0, 200));
      if (${held}.test(errand)) {
        isHolding = true;
        console.log("holding");
        while (Date.now() < until) await scheduler.wait(10);
      }
      if (isHolding && ${awaited}.test(errand)) until = Date.now() + 500;
      return call(env, namespace, name, message);
    };`);
const isHolding = (server) => eventually(() => assert.match(server.logs(), /holding/));
const file = (server, id, agent) => server.call("PUT", `/v1/calls/${id}`, { ...CALL, id, agent });

async function withCustomer(server) {
  const other = await newWorkspace(server);
  await other.call("PUT", "/v1/agents/isp", { ...AGENT, flows: [] });
  await other.call("POST", "/v1/agents/isp/messages", { customer: "c", id: "1", text: "hola" });
  return other;
}

const isEmptied = (server) =>
  eventually(() => {
    assert.deepEqual([customersOnDisk(server), holding(server, "List", "items")], [0, 0]);
  });

describe("erasing", { concurrency: 2 }, () => {
  test("a call filed while its caller's last conversation is deleted is kept", async (context) => {
    const env = racing(/::Forget\n/, /::File\n/);
    const server = await during(context, startWorkspace(provider, { env }));
    await server.call("PUT", "/v1/agents/other", { ...AGENT, id: "other" });
    await file(server, "first", "isp");
    const [{ id }] = await listed(server, "/v1/conversations");

    const deleted = server.call("DELETE", `/v1/conversations/${id}`);
    await isHolding(server);
    await Promise.all([file(server, "second", "other"), deleted]);
    const [{ agent }] = await listed(server, "/v1/conversations");
    assert.equal(agent, "other");
    assert.equal((await server.call("GET", "/v1/calls/second")).agent, "other");
  });

  test("a conversation that comes back to life while it expires is kept", async (context) => {
    const past = await during(context, startWorkspace(provider, { env: inThePast(40 * DAY) }));
    await past.call("PUT", "/v1/settings", { retentionDays: 30 });
    const { conversation } = await talk(past, "old", "registrar titular", "30000007");
    const path = `/v1/conversations/${conversation}`;
    const server = await succeed(context, past, racing(/::Forget\n/, /::StepIn\n/));

    await isHolding(server);
    await server.call("POST", `${path}/replies`, { id: "1", text: "¿Seguís con el problema?" });
    await listed(server, "/v1/tickets");
    const [{ preview }] = await listed(server, "/v1/conversations");
    assert.equal(preview, "¿Seguís con el problema?");
    assert.equal((await server.call("GET", `${path}/entries`)).items.length, 3);
  });

  test("a customer whose erasure a crash cuts short is listed again", async (context) => {
    const env = patched(`
      const call = callObject;
      callObject = async (env, namespace, name, view) => {
        const isForget = /::Forget\\n/.test(new TextDecoder().decode(view.subarray(0, 200)));
        const answer = await call(env, namespace, name, view);
        if (!isForget) return answer;
        console.log("holding");
        return scheduler.wait(60_000);
      };`);
    const first = await during(context, startWorkspace(provider, { env }));
    const { conversation } = await talk(first, "half", "registrar titular");
    await listed(first, "/v1/conversations");
    first.request("DELETE", `/v1/conversations/${conversation}`).catch(() => {});
    await isHolding(first);
    await listed(first, "/v1/conversations", 0);

    const [{ id }] = await listed(await succeed(context, first), "/v1/conversations");
    assert.equal(id, conversation);
  });

  test("a workspace that is deleted while its lists are sweeping is emptied", async (context) => {
    const past = await during(context, startServer({ env: inThePast(40 * DAY) }));
    const other = await withCustomer(past);
    await other.call("PUT", "/v1/settings", { retentionDays: 30 });
    const { items } = await other.call("GET", "/v1/conversations");
    // The open ticket has the sweep spare it.
    await other.call("POST", `/v1/conversations/${items[0].id}/take-over`);
    const server = await succeed(context, past, racing(/::Expire\n/, /::Unregister"/));

    await isHolding(server);
    await server.call("DELETE", `/v1/workspaces/${other.id}`);
    await isEmptied(server);
  });

  test("a workspace that is deleted during a backup is emptied after the restore", async (context) => {
    const env = { CAUCE_SECRET_KEY: "the key of both servers" };
    const start = () => during(context, startServer({ env }));
    const [first, second] = await Promise.all([start(), start()]);
    const other = await withCustomer(first);
    const parts = [await first.call("GET", "/v1/backup")];
    const readOn = async () =>
      parts.push(await first.call("GET", `/v1/backup?after=${parts.at(-1).next}`));
    // Only the directory and the end are left once the second workspace has been read.
    while (parts.at(-1).next) await readOn();
    parts.splice(-2);
    await first.call("DELETE", `/v1/workspaces/${other.id}`);
    while (parts.at(-1).next) await readOn();

    for (const part of parts.slice(0, -1)) await second.call("POST", "/v1/restore", part);
    assert.equal(customersOnDisk(second), 1);
    await second.call("POST", "/v1/restore", parts.at(-1));
    await isEmptied(second);
  });
});
