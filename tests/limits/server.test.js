// The server's stated limits that no other test passes.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  account,
  AGENT,
  ASK,
  startProvider,
  startWorkspace,
  talk,
  texts,
} from "../edge/workspace.js";
import { Telegram } from "../mocks/telegram.js";
import { startMock } from "../support/server.js";
import { memory } from "./memory.js";

const [KIB, MIB] = [1 << 10, 1 << 20];

const provider = await startProvider();
const server = await startWorkspace(provider);
after(() => Promise.all([server.stop(), provider.stop()]));

const { service, secrets } = Object.assign(new Telegram(), { url: provider.url });
const channel = { format: 1, agent: "isp", service };
await server.install({ secrets: { ...secrets, HOOK: `whsec_${btoa("k".repeat(32))}` } });
await server.call("PUT", "/v1/channels/telegram", channel);
await server.call("PUT", "/v1/channels/site", { ...channel, service: { kind: "web" } });

const text = (length) => "a".repeat(length);
const file = (bytes) => ({ name: "a.bin", mediaType: "a/b", data: btoa(text(bytes)) });
const tool = (url, more) => ({ kind: "http", description: "A", method: "GET", url, ...more });
const message = (more) => ({ customer: "ana", id: "1", text: "hola", ...more });
const visit = (attachments) => ({ id: "1", text: "hola", attachments });

const MESSAGES = "POST /v1/agents/isp/messages";
const WEB_CHAT = "POST /channels/main/site/messages";
const turns = Array(101).fill({ say: "hola" });
const subagents = Array.from({ length: 21 }, (_, at) => ({ id: `s${at}`, name: `S${at}` }));
const webhooks = Array(11).fill({ url: provider.url, secret: "{{secrets.HOOK}}" });

/** The request, its body, and the refusal's status and cause. */
const LIMITS = {
  "an agent": [
    "PUT /v1/agents/isp",
    () => ({ ...AGENT, prompt: text(256 * KIB) }),
    413,
    /262144 bytes/,
  ],
  "a tool": ["PUT /v1/tools/big", () => ({ description: text(256 * KIB) }), 413, /262144 bytes/],
  "a tool's wait": [
    "PUT /v1/tools/slow",
    () => tool(provider.url, { timeoutMs: 120_001 }),
    400,
    /120,?000/,
  ],
  subagents: ["PUT /v1/agents/isp", () => ({ ...AGENT, subagents }), 400, /\b20\b/],
  "a skill": ["PUT /v1/skills/big", () => text(64 * KIB + 1), 413, /65536 bytes/],
  "a channel": ["PUT /v1/channels/big", () => ({ agent: text(64 * KIB) }), 413, /65536 bytes/],
  "a test": ["PUT /v1/tests/big", () => ({ name: text(MIB) }), 413, /1048576 bytes/],
  "a document": ["PUT /v1/knowledge/big.md", () => text(16 * MIB + 1), 413, /16777216 bytes/],
  "a document's text": ["PUT /v1/knowledge/big.md", () => text(2 * MIB + 1), 413, /2097152 bytes/],
  "a secret": ["PUT /v1/secrets/BIG", () => ({ value: text(16 * KIB + 1) }), 400, /16384 bytes/],
  "a table's rows": [
    "PUT /v1/datasets/big",
    () => "a,b\n" + "1,2\n".repeat(250_001),
    400,
    /250000 rows/,
  ],
  "a table's columns": [
    "PUT /v1/datasets/big",
    () => `${"a,".repeat(257)}b\n1`,
    400,
    /256 columns/,
  ],
  "a scenario": ["POST /v1/simulate", () => ({ file: account(), scenario: { turns } }), 400, /100/],
  "a burst": ["PUT /v1/channels/slow", () => ({ ...channel, burstMs: 30_001 }), 400, /30,?000/],
  "a list of webhooks": ["PUT /v1/settings", () => ({ webhooks }), 400, /\b10\b/],
  "a message's nesting": [MESSAGES, () => `{"identity":${"[".repeat(MIB)}`, 400, /100/],
  "an attachment": [MESSAGES, () => message({ attachments: [file(16 * MIB + 1)] }), 413, /16 M/],
  "a message's body": [MESSAGES, () => message({ text: text(24 * MIB) }), 413, /25165824 bytes/],
  "a webhook": ["POST /channels/main/telegram", () => text(3 * MIB + 1), 413, /3145728 bytes/],
  "a visitor's list of files": [WEB_CHAT, () => visit(Array(6).fill(file(1))), 413, /5/],
  "a visitor's upload": [WEB_CHAT, () => visit([file(10 * MIB + 1)]), 413, /13631488 bytes/],
};

for (const [name, [request, body, status, cause]] of Object.entries(LIMITS)) {
  test(`the limit on ${name}`, async () => {
    const key = request === WEB_CHAT ? text(32) : server.key;
    const answer = await server.request(...request.split(" "), { body: body(), key });
    assert.equal(answer.status, status, answer.text.slice(0, 500));
    assert.match(answer.body.detail, cause);
  });
}

test("a client that is still sending gets its refusal, and not a broken pipe", async () => {
  for (let attempt = 0; attempt < 8; attempt++) {
    const answer = await server.request("PUT", "/v1/flows/big", { body: Buffer.alloc(15 * MIB) });
    assert.equal(answer.status, 413);
  }
});

test("a body that never ends is cut off", async () => {
  let sent = 0;
  const body = new ReadableStream({
    pull: (stream) => (++sent > 256 ? stream.close() : stream.enqueue(Buffer.alloc(MIB))),
  });
  const headers = { authorization: `Bearer ${server.key}` };
  const options = { method: "PUT", headers, body, duplex: "half" };
  const outcome = await fetch(`${server.url}/v1/flows/endless`, options).then(
    ({ status }) => status,
    ({ cause }) => cause.code,
  );
  assert.ok([413, "EPIPE", "ECONNRESET"].includes(outcome), `${outcome}`);
  assert.ok(sent < 128, `${sent} MiB were taken`);
});

test("a customer's requests are refused once 100 wait, and the rest are answered", async () => {
  const release = provider.hold("30000001");
  await talk(server, "flood", "no tengo internet");
  const held = talk(server, "flood", "30000001");
  await provider.called("30000001");
  const post = (_, id) =>
    server.request("POST", "/v1/agents/isp/messages", {
      body: message({ customer: "flood", id: `${id}` }),
    });
  const flood = Array.from({ length: 101 }, post);
  const first = await Promise.race(flood);
  release();
  assert.equal(first.status, 429, first.text);
  await held;
  const answered = (await Promise.all(flood)).filter(({ status }) => status === 200);
  assert.ok(answered.length >= 99, `only ${answered.length} were answered`);
});

test("a tool's answer past its limit takes the error output, and the trace says why", async (t) => {
  const huge = await startMock(() => ({ body: `"${text(8 * MIB)}"` }));
  t.after(huge.stop);
  await server.call("PUT", "/v1/tools/payment", tool(huge.url));
  await server.say("isp", "payer", "quiero pagar", { test: true });
  const { reason, trace } = await server.say("isp", "payer", "30000002", { test: true });
  assert.equal(reason, "failed");
  assert.match(JSON.stringify(trace), /over 8192 kB/);
});

test("all that took under 1 GiB", { skip: process.platform !== "linux" }, () => {
  const peak = memory(server.process.pid, "VmHWM");
  assert.ok(peak < 1024, `it took ${peak} MiB`);
});

test("after all that the server has not trapped, and still talks", async () => {
  assert.deepEqual(texts(await talk(server, "calm", "no tengo internet")), [ASK]);
  assert.doesNotMatch(server.logs(), /"event":"(trap|panic|request_failed)"/);
});
