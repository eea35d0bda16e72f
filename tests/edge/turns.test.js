// Turns through the HTTP API, on plain workerd.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { CALL } from "../api/support.js";
import { eventually } from "../support/server.js";
import {
  account,
  AGENT,
  ASK,
  listed,
  SECRET,
  slow,
  startProvider,
  startWorkspace,
  talk,
  texts,
} from "./workspace.js";

const provider = await startProvider();
const server = await startWorkspace(provider);
after(() => Promise.all([server.stop(), provider.stop()]));

const MESSAGES = "/v1/agents/isp/messages";
const post = (body, more) => server.request("POST", MESSAGES, { body, ...more });

function isOnDisk(text) {
  const files = readdirSync(server.data, { recursive: true, withFileTypes: true });
  const paths = files
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name));
  return paths.some((path) => readFileSync(path).includes(text));
}

describe("turns", { concurrency: true }, () => {
  test("a flow asks, calls the API and answers, with a trace", async () => {
    const first = await talk(server, "plain", "no tengo internet");
    assert.deepEqual([texts(first), first.status], [[ASK], "waiting"]);
    const second = await talk(server, "plain", "30111222");
    assert.deepEqual([texts(second), second.status], [["Cuenta 30111222 al día."], "ended"]);
    assert.equal(second.trace.runs[0].flow, "account");
    assert.equal(provider.calls("30111222")[0].headers.authorization, `Bearer ${SECRET}`);
  });

  test("null stands for a field left out, and half an emoji is no obstacle", async () => {
    const text = "no tengo internet \ud83d";
    const { body } = await post({
      customer: "cut",
      id: "1",
      text,
      identity: null,
      attachments: null,
    });
    assert.deepEqual(texts(body), [ASK]);
  });

  test("a request with no key, or a wrong one, is refused and runs nothing", async () => {
    for (const key of [null, "wrong"]) {
      const { status } = await post({ customer: "keyless", id: "1", text: "hola" }, { key });
      assert.equal(status, 401);
    }
    const { items } = await server.call("GET", `${MESSAGES}?customer=keyless`);
    assert.deepEqual(items, []);
  });

  test("eight copies of a message cause one write and get one answer", async () => {
    await talk(server, "copies", "quiero pagar");
    const send = () => post({ customer: "copies", id: "same", text: "30000008" });
    const answers = [...(await Promise.all(Array.from({ length: 8 }, send))), await send()];
    assert.deepEqual(texts(answers[0].body), ["Pagá en https://pay.example/30000008"]);
    assert.equal(new Set(answers.map(({ text }) => text)).size, 1);
    assert.equal(provider.calls("30000008").length, 1);
  });

  test("a message that arrives during an action is read next, and others do not wait", async () => {
    const release = provider.hold("30000002");
    await talk(server, "slow", "no tengo internet");
    const first = talk(server, "slow", "30000002");
    await provider.called("30000002");
    const second = talk(server, "slow", "quiero pagar");
    assert.deepEqual(texts(await talk(server, "quick", "no tengo internet")), [ASK]);
    release();
    assert.deepEqual(texts(await first), ["Cuenta 30000002 al día."]);
    assert.equal((await second).trace.runs[0].flow, "pay");
  });

  test("a waiting customer finishes on the version they started on", async () => {
    const flow = (template) => ({ ...account(template), id: "moving" });
    await server.install({
      flows: [flow("Antes.")],
      agents: [{ ...AGENT, id: "other", flows: ["moving"] }],
    });
    await server.say("other", "early", "no tengo internet");
    await server.install({ flows: [flow("Después.")] });
    await server.say("other", "late", "no tengo internet", { test: true });
    assert.deepEqual(texts(await server.say("other", "late", "30000003", { test: true })), [
      "Después.",
    ]);
    assert.deepEqual(texts(await server.say("other", "early", "30000003")), ["Antes."]);
  });

  test("a secret that the API echoes appears nowhere", async () => {
    const answer = await talk(server, "echo", "no tengo internet", "40100001");
    const paths = [
      "/v1/tickets?customer=echo",
      `/v1/tickets/${answer.ticket}`,
      `/v1/conversations/${answer.conversation}/entries`,
    ];
    assert.equal((await listed(server, paths[0]))[0].attached.found.refused, "Bearer [secret]");
    const shown = await Promise.all(paths.map((path) => server.call("GET", path)));
    assert.ok(!JSON.stringify([answer, shown, server.logs()]).includes(SECRET));
    assert.ok(!isOnDisk(SECRET));
  });

  test("a sensitive value reaches only its customer, and nothing said is on disk in clear", async () => {
    const answer = await talk(server, "pin", "cambiar clave", "mandarina77");
    assert.deepEqual(texts(answer), ["Tu clave es mandarina77."]);
    const path = `/v1/conversations/${answer.conversation}`;
    const shown = [
      answer.trace,
      await server.call("GET", path),
      await server.call("GET", `${path}/entries`),
    ];
    assert.doesNotMatch(JSON.stringify([shown, server.logs()]), /mandarina77/);
    assert.ok(!isOnDisk("mandarina77"));
  });

  test("a sensitive value is masked in the turns before its flow too", async () => {
    const answer = await talk(server, "early", "es pomelo42", "cambiar clave", "pomelo42");
    const { items } = await server.call("GET", `/v1/conversations/${answer.conversation}/entries`);
    assert.equal(items.at(-1).heard.text, "es •••");
    assert.doesNotMatch(JSON.stringify(items), /pomelo42/);
    await eventually(async () => {
      assert.match((await server.request("GET", "/v1/unmatched")).text, /es •••/);
    });
    assert.doesNotMatch((await server.request("GET", "/v1/unmatched")).text, /pomelo42/);
  });

  test("a call's traces hide what it found to be sensitive only later", async () => {
    const { trace } = await talk(server, "dictates", "no tengo internet, clave limon77");
    const flowTurns = [trace, { ...trace, runs: [], sensitive: ["limon77"] }].map((trace) => ({
      at_ms: 0,
      trace,
      finished: [],
    }));
    await server.call("PUT", `/v1/calls/${CALL.id}`, { ...CALL, agent: "isp", flowTurns });
    const [{ id }] = await listed(server, "/v1/conversations?channel=phone");
    const { text } = await server.request("GET", `/v1/conversations/${id}/entries`);
    assert.match(text, /no tengo internet, clave •••/);
    assert.doesNotMatch(text, /limon77/);
  });

  test("a response larger than a row is kept whole", async () => {
    const answer = await talk(server, "large", "quiero pagar", "55500001");
    assert.deepEqual(texts(answer), ["Pagá en https://pay.example/55500001"]);
    const { items } = await server.call("GET", `/v1/conversations/${answer.conversation}/entries`);
    assert.deepEqual(items[0].trace, answer.trace);
  });

  test("a run keeps a large response while it waits, until staff drop it", async () => {
    await server.install(slow());
    const say = async (text) => texts(await server.say("slow", "patient", text));

    const start = () => server.say("slow", "patient", "no tengo internet, dni 55500003");
    const path = `/v1/conversations/${(await start()).conversation}`;
    assert.equal((await server.call("GET", path)).flow, "slow");
    assert.deepEqual(await say("ana@example.com"), ["second"]);
    assert.deepEqual(await say("sí"), ["Cuenta 55500003, xxx."]);

    assert.deepEqual(texts(await start()), ["first"]);
    await server.call("POST", `${path}/take-over`, {});
    const { ticket } = await server.call("GET", path);
    await server.call("POST", `/v1/tickets/${ticket}/hand-back`, {});
    assert.deepEqual(await say("no tengo internet"), [ASK]);
  });

  test("a ticket is listed with its customer's name and all that was attached", async () => {
    const flow = { ...account(), id: "heavy" };
    flow.nodes.middle.ok = "failed";
    await server.install({ flows: [flow], agents: [{ ...AGENT, id: "heavy", flows: ["heavy"] }] });
    for (const customer of ["a", "b", "c", "d"]) {
      const identity = { name: `Ana ${customer}` };
      await server.say("heavy", customer, "no tengo internet, dni 55500002", { identity });
    }
    await listed(server, "/v1/conversations?agent=heavy", 4);
    const first = await server.call("GET", "/v1/tickets?agent=heavy");
    const rest = await server.call("GET", `/v1/tickets?agent=heavy&after=${first.next}`);
    const seen = ({ identity, attached }) => [identity.name, attached.found.notes.length];
    assert.deepEqual([first.items.length, rest.next], [3, null]);
    assert.deepEqual(
      [...first.items, ...rest.items].map(seen),
      ["d", "c", "b", "a"].map((customer) => [`Ana ${customer}`, 3 << 20]),
    );
    const { items } = await server.call("GET", "/v1/tickets?agent=heavy&search=ana+c");
    assert.deepEqual(items.map(seen), [["Ana c", 3 << 20]]);
  });

  test("an attachment larger than a row comes back byte for byte, and never as a page", async () => {
    const bytes = Buffer.from(Array.from({ length: 2_500_000 }, (_, index) => index % 251));
    await talk(server, "photo", "enviar comprobante");
    const attachments = [{ mediaType: "text/html", data: bytes.toString("base64") }];
    const answer = await server.say("isp", "photo", "", { attachments });
    assert.deepEqual(texts(answer), ["Recibido."]);
    const path = `/v1/conversations/${answer.conversation}`;
    const [{ id }] = (await server.call("GET", `${path}/entries`)).items[0].heard.attachments;
    const file = await fetch(`${server.url}${path}/files/${id}`, {
      headers: { authorization: `Bearer ${server.key}` },
    });
    assert.match(file.headers.get("content-disposition"), /^attachment/);
    assert.ok(bytes.equals(await file.bytes()));
  });

  test("a dataset is looked up", async () => {
    await server.call("PUT", "/v1/datasets/zones", "dni;zone\r\n03000004;Norte\r\n3000004;Sur\r\n");
    await server.say("isp", "zone", "consultar cobertura", { test: true });
    assert.deepEqual(texts(await server.say("isp", "zone", "03000004", { test: true })), [
      "Zona Norte.",
    ]);
  });

  test("a flow is started by API, with variables, once for each id", async () => {
    const start = { customer: "started", id: "1", flow: "pay", variables: { dni: "30000005" } };
    const answer = await server.call("POST", "/v1/agents/isp/runs", start);
    assert.deepEqual(texts(answer), ["Pagá en https://pay.example/30000005"]);
    assert.deepEqual(await server.call("POST", "/v1/agents/isp/runs", start), answer);
    assert.equal(provider.calls("30000005").length, 1);
    const unknown = server.call("POST", "/v1/agents/isp/runs", { ...start, id: "2", flow: "nope" });
    await assert.rejects(unknown, /404.*no published flow `nope`/);
  });

  test("a bad message is refused with its cause, and changes nothing", async () => {
    const file = { mediaType: "image/png", data: "AAAA" };
    for (const [change, status, cause] of [
      [{ customer: "" }, 400, /`customer`/],
      [{ customer: "x".repeat(257) }, 400, /256 bytes/],
      [{ id: "a\nb" }, 400, /`id`/],
      [{ text: " " }, 400, /needs `text`/],
      [{ txt: "hola" }, 400, /txt/],
      [{ text: "a".repeat(8001) }, 413, /8000 characters/],
      [{ identity: { name: "a".repeat(5000) } }, 413, /`identity`/],
      [{ attachments: [file, { ...file, data: "%%" }] }, 400, /base64/],
      [{ attachments: [{ ...file, mediaType: "a/b\r\nx: y" }] }, 400, /`mediaType`/],
      [{ attachments: Array(11).fill(file) }, 400, /at most 10/],
    ]) {
      const answer = await post({ customer: "bad", id: "1", text: "hola", ...change });
      assert.equal(answer.status, status, answer.text);
      assert.match(answer.body.detail, cause);
    }
    await assert.rejects(server.say("nobody", "bad", "hola"), /404.*nobody/);
    await assert.rejects(server.call("GET", "/v1/channels/api/customers/bad/memory"), /404/);
  });

  test("health needs no key, and metrics count turns", async () => {
    assert.equal((await server.request("GET", "/health", { key: null })).status, 200);
    await talk(server, "counted", "no tengo internet");
    assert.match(
      (await server.request("GET", "/v1/metrics")).text,
      /^cauce_turns_total{status="waiting"} \d+$/m,
    );
  });
});
