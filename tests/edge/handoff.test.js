// Tickets, staff, lists, memory and erasing.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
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

const provider = await startProvider();
const server = await startWorkspace(provider);
after(() => Promise.all([server.stop(), provider.stop()]));

const escalate = (customer) => talk(server, customer, "no tengo internet", "40400001");
const get = (path) => server.call("GET", path);

describe("staff", { concurrency: true }, () => {
  test("after an escalation only staff answer, until they resolve the ticket", async () => {
    const answer = await escalate("ana");
    assert.deepEqual(
      [texts(answer), answer.status, answer.reason],
      [[HANDOFF], "escalated", "failed"],
    );
    const [{ id, customer, reason, attached }] = await listed(server, "/v1/tickets?customer=ana");
    assert.deepEqual(
      [id, customer, reason, attached.dni],
      [answer.ticket, "ana", "failed", "40400001"],
    );
    await listed(server, "/v1/conversations?status=human&customer=ana");

    const ignored = await talk(server, "ana", "hola??");
    assert.deepEqual([ignored.messages, ignored.status], [[], "human"]);
    const reply = () =>
      server.call("POST", `/v1/tickets/${id}/replies`, { id: "r", text: "Ya lo veo." });
    assert.deepEqual(await reply(), await reply());
    const sent = await get(`/v1/agents/isp/messages?customer=ana&since=${answer.number}`);
    assert.deepEqual(sent.items.map(texts), [["Ya lo veo."]]);

    assert.equal((await server.call("POST", `/v1/tickets/${id}/resolve`)).status, "resolved");
    assert.deepEqual(texts(await talk(server, "ana", "quiero pagar")), [ASK]);
    const { transcript } = await get(`/v1/tickets/${id}`);
    assert.deepEqual(
      transcript.map(({ heard, kind }) => heard?.text ?? kind),
      ["no tengo internet", "40400001", "hola??", "reply", "resolved"],
    );
    await listed(server, "/v1/tickets?customer=ana&status=resolved");
    await listed(server, "/v1/tickets?customer=ana", 0);
  });

  test("an old ticket can neither be answered nor end a newer handoff", async () => {
    const { ticket } = await escalate("twice");
    await server.call("POST", `/v1/tickets/${ticket}/hand-back`);
    await escalate("twice");
    assert.equal(
      (await server.call("POST", `/v1/tickets/${ticket}/resolve`)).status,
      "handed_back",
    );
    await assert.rejects(
      server.call("POST", `/v1/tickets/${ticket}/replies`, { id: "1", text: "Hola" }),
      /409/,
    );
    assert.equal((await talk(server, "twice", "hola")).status, "human");
  });

  test("staff who write during a turn silence it", async () => {
    const release = provider.hold("30000001");
    const { conversation } = await talk(server, "overruled", "quiero pagar");
    const turn = talk(server, "overruled", "30000001");
    await provider.called("30000001");
    const path = `/v1/conversations/${conversation}`;
    const { ticket } = await server.call("POST", `${path}/replies`, { id: "1", text: "Sigo yo." });
    release();
    assert.deepEqual([(await turn).messages, (await turn).status], [[], "human"]);
    assert.equal((await talk(server, "overruled", "no tengo internet")).status, "human");
    assert.equal((await get(path)).ticket, ticket);
    await server.call("POST", `/v1/tickets/${ticket}/hand-back`);
    assert.notEqual((await talk(server, "overruled", "cambiar clave")).status, "human");
  });

  test("conversations come in pages, latest first, without the test chat's", async () => {
    await server.install({ agents: [{ ...AGENT, id: "paged" }] });
    await server.say("paged", "trial", "quiero pagar", { test: true });
    const customers = Array.from({ length: 25 }, (_, index) => `c/${index} ñ`);
    for (const customer of customers) await server.say("paged", customer, "quiero pagar");
    await listed(server, "/v1/conversations?agent=paged", 25);
    const seen = [];
    for (let next = ""; next !== null;) {
      const page = await get(`/v1/conversations?agent=paged&limit=10&after=${next}`);
      seen.push(...page.items);
      next = page.next;
    }
    assert.deepEqual(seen.map(({ customer }) => customer).toSorted(), customers.toSorted());
    const times = seen.map(({ updatedAt }) => Date.parse(updatedAt));
    assert.deepEqual(
      times,
      times.toSorted((left, right) => right - left),
    );
    assert.deepEqual(await get(`/v1/conversations/${seen[0].id}`), seen[0]);
  });

  test("no list takes a page size that it would not honour", async () => {
    const { paths } = await get("/v1/openapi.json");
    const isPaged = ({ get }) => get?.parameters?.some(({ name }) => name === "limit");
    const lists = Object.keys(paths).filter((path) => isPaged(paths[path]) && !path.includes("{"));
    assert.ok(lists.includes("/v1/tickets") && lists.includes("/v1/flows"));
    for (const path of lists) {
      await get(`${path}?limit=500`);
      for (const limit of [0, 501]) await assert.rejects(get(`${path}?limit=${limit}`), /1 to 500/);
    }
  });

  test("entries are read backwards in pages, or onwards from one", async () => {
    const { conversation } = await talk(
      server,
      "history",
      "no tengo internet",
      "30000002",
      "cambiar clave",
    );
    const path = `/v1/conversations/${conversation}/entries`;
    const heard = ({ items }) => items.map((entry) => entry.heard.text);
    const latest = await get(`${path}?limit=2`);
    const earliest = await get(`${path}?limit=2&after=${latest.next}`);
    assert.deepEqual(
      [heard(latest), heard(earliest)],
      [["cambiar clave", "30000002"], ["no tengo internet"]],
    );
    assert.equal(earliest.next, null);
    assert.deepEqual(heard(await get(`${path}?since=${earliest.items[0].number}`)), [
      "30000002",
      "cambiar clave",
    ]);
  });

  test("a key for one agent sees nothing of another's", async () => {
    await server.install({ agents: [{ ...AGENT, id: "own" }] });
    const { ticket, conversation } = await escalate("private");
    await server.say("own", "private", "quiero pagar");
    await listed(server, "/v1/conversations?customer=private", 2);
    const scopes = ["conversations", "attend"];
    const { key } = await server.call("POST", "/v1/keys", { name: "own", scopes, agents: ["own"] });
    const { body } = await server.request("GET", "/v1/conversations", { key });
    assert.deepEqual(
      body.items.map(({ agent }) => agent),
      ["own"],
    );
    for (const [method, path] of [
      ["GET", "/v1/tickets?agent=isp"],
      ["GET", `/v1/conversations/${conversation}/entries`],
      ["POST", `/v1/tickets/${ticket}/resolve`],
      ["GET", "/v1/channels/api/customers/private/memory"],
      ["DELETE", "/v1/channels/api/customers/private"],
    ]) {
      assert.equal((await server.request(method, path, { key })).status, 403, path);
    }
  });

  test("memory is shared by agents, and can be read, replaced and emptied", async () => {
    const path = "/v1/channels/api/customers/known/memory";
    await server.install({ agents: [{ ...AGENT, id: "second" }] });
    await talk(server, "known", "registrar titular", "30000003");
    assert.deepEqual(await get(path), { dni: "30000003" });
    assert.deepEqual(texts(await server.say("second", "known", "no tengo internet")), [
      "Cuenta 30000003 al día.",
    ]);
    await server.call("PUT", path, { dni: "30000004" });
    const { memory, conversations } = await get("/v1/channels/api/customers/known");
    assert.deepEqual([memory.dni, conversations.length], ["30000004", 2]);
    await server.call("DELETE", path);
    assert.deepEqual(texts(await talk(server, "known", "no tengo internet")), [ASK]);
  });

  test("an erased customer is gone from everywhere, and can start again", async () => {
    await talk(server, "erased", "registrar titular", "40400002");
    const { ticket, conversation } = await talk(server, "erased", "no tengo internet");
    await listed(server, "/v1/tickets?customer=erased");
    await server.call("DELETE", "/v1/channels/api/customers/erased");
    for (const list of ["tickets", "conversations"])
      assert.deepEqual((await get(`/v1/${list}?customer=erased`)).items, []);
    for (const path of [
      `tickets/${ticket}`,
      `conversations/${conversation}`,
      "channels/api/customers/erased/memory",
    ]) {
      await assert.rejects(get(`/v1/${path}`), /404/);
    }
    assert.deepEqual(texts(await talk(server, "erased", "no tengo internet")), [ASK]);
    await listed(server, "/v1/conversations?customer=erased");
  });

  test("deleting one conversation leaves the customer's others", async () => {
    await server.install({ agents: [{ ...AGENT, id: "isp2" }] });
    const { conversation, ticket } = await escalate("both");
    const kept = await server.say("isp2", "both", "quiero pagar");
    await server.call("DELETE", `/v1/conversations/${conversation}`);
    await assert.rejects(get(`/v1/tickets/${ticket}`), /404/);
    assert.equal(
      (await listed(server, "/v1/conversations?customer=both"))[0].id,
      kept.conversation,
    );
    assert.equal((await get(`/v1/conversations/${kept.conversation}/entries`)).items.length, 1);
  });
});
