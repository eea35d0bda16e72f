// Backing up a whole server through its API, and restoring it into another.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { assertRefused, CALL, join as invite, newWorkspace } from "../api/support.js";
import { phoneOf } from "../mocks/channel.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { inThePast, patched } from "../support/patched.js";
import { eventually, startServer, temporaryFolder } from "../support/server.js";
import { during } from "./servers.js";
import {
  AGENT,
  command,
  HANDOFF,
  listed,
  startProvider,
  startWorkspace,
  talk,
  texts,
} from "./workspace.js";

const env = { CAUCE_SECRET_KEY: "the key of both servers" };
const [PHOTO, AUDIO] = [randomBytes(5 << 20), randomBytes(1 << 20)];
const MANUAL = "Reiniciá el módem. ".repeat(90_000);

// It is 11 minutes behind, so what it leaves waiting is overdue on the servers that follow it.
const [provider, whatsapp] = await Promise.all([startProvider(), new WhatsApp().start()]);
const source = await startWorkspace(provider, { env: { ...env, ...inThePast(11 * 60_000) } });
after(() => Promise.all([source.stop(), provider.stop(), whatsapp.stop()]));

const admin = await invite(source, "admin");
const other = await newWorkspace(source);
await other.call("PUT", "/v1/secrets/OTHER", { value: "of the second workspace" });
for (const name of ["manual", "copy"]) await source.call("PUT", `/v1/knowledge/${name}.md`, MANUAL);
await source.install({ secrets: whatsapp.secrets });
const channel = (id, service, burstMs) =>
  source.call("PUT", `/v1/channels/${id}`, { format: 1, agent: "isp", service, burstMs });
await channel("whatsapp", whatsapp.service, 0);
whatsapp.webhookUrl = `${source.url}/channels/main/whatsapp`;
await whatsapp.post(whatsapp.text(1, "registrar titular"));
await whatsapp.post(whatsapp.text(2, "quiero pagar"));
await eventually(() => assert.ok(whatsapp.texts(1)[0] && whatsapp.texts(2)[0]));
await whatsapp.post(whatsapp.text(1, "30000001"));
await eventually(() => assert.equal(whatsapp.texts(1).length, 2));

await talk(source, "silent", "reservar visita");
const wait = (timeoutMinutes, timeout) => {
  const outputs = { obtained: "end", missing: "end", timeout };
  return { type: "collect", variable: "dni", prompt: "¿Seguís ahí?", timeoutMinutes, ...outputs };
};
const nodes = {
  start: { type: "start", next: "ask" },
  ask: wait(10, "remind"),
  remind: wait(0.01, "charge"),
  charge: { type: "action", tool: "payment", params: { dni: "3777" }, ok: "end", error: "failed" },
  failed: { type: "escalate", reason: "failed" },
  end: { type: "end" },
};
const charging = { format: 1, id: "charge", when: "cobro", variables: { dni: { type: "text" } } };
const direct = { ...charging, id: "direct", nodes: { ...nodes, ask: wait(10, "charge") } };
const agents = [{ ...AGENT, id: "charger", flows: ["charge", "direct"] }];
await source.install({ flows: [{ ...charging, nodes }, direct], agents });
for (const [customer, flow] of Object.entries({ owes: "charge", hurries: "direct" })) {
  await source.call("POST", "/v1/agents/charger/runs", { customer, id: "1", flow });
}
const { ticket, conversation } = await talk(source, "escalated", "no tengo internet", "40400001");
const attachments = [{ mediaType: "image/png", data: PHOTO.toString("base64") }];
const reply = await source.call("POST", `/v1/tickets/${ticket}/replies`, { id: "1", attachments });
const call = { ...CALL, agent: "isp", from: "+541155550009", recording: { bytes: AUDIO.length } };
await source.call("PUT", `/v1/calls/${call.id}/recording/0?agent=isp&phone=%2B541155550009`, AUDIO);
await source.call("PUT", `/v1/calls/${call.id}`, call);

// These are all acknowledged just before the backup, and the first two are not read by its end.
await channel("whatsapp", whatsapp.service, 30_000);
await whatsapp.post(whatsapp.text(2, "30000002"));
await whatsapp.post(whatsapp.text(3, "no tengo internet"));
await talk(source, "waiting", "no tengo internet");

const file = join(temporaryFolder(), "backup.gz");
const backup = await command(source, "backup", file);
assert.equal(backup.code, 0, backup.output);
const lines = gunzipSync(readFileSync(file)).toString().trimEnd().split("\n");
const READINGS = ["flows", "flows/pay/versions", "secrets", "members", "workspaces", "calls"];
const read = (server) => Promise.all(READINGS.map((path) => server.call("GET", `/v1/${path}`)));
const before = await read(source);
await source.stop();

const start = (context, options) => during(context, startServer({ env, ...options }));

async function download({ url, key }, path) {
  const response = await fetch(url + path, { headers: { authorization: `Bearer ${key}` } });
  return Buffer.from(await response.arrayBuffer());
}

const send = (server, body) => server.request("POST", "/v1/restore", { body });

describe("a backup", { concurrency: 2 }, () => {
  test("is restored through two crashes, and the server goes on from where it was", async (context) => {
    const server = await start(context);
    for (const line of lines.slice(0, -3)) assert.equal((await send(server, line)).status, 200);
    await server.restart();
    assertRefused(await server.request("GET", "/v1/flows"), 503, /being restored/);
    assertRefused(await send(server, lines.at(-1)), 409, /needs part/);
    const cut = send(server, lines.at(-3)).catch(() => {});
    await Promise.all([cut, server.restart()]);
    const restored = await command(server, "restore", file);
    assert.equal(restored.code, 0, restored.output);
    // This message comes before its customer's overdue timer has rung.
    await server.say("charger", "hurries", "hola");
    assert.deepEqual((await send(server, lines.at(-1))).body, { next: null });

    assert.deepEqual(await read(server), before);
    assert.equal((await server.request("GET", "/v1/knowledge/manual.md")).text, MANUAL);
    const secrets = await server.request("GET", "/v1/secrets", { key: other.key });
    assert.equal(secrets.body.items[0].id, "OTHER");
    const [{ id }] = reply.messages[0].files;
    assert.ok(
      PHOTO.equals(await download(server, `/v1/conversations/${conversation}/files/${id}`)),
    );
    assert.ok(AUDIO.equals(await download(server, `/v1/calls/${call.id}/recording`)));
    const byAlias = `/v1/channels/whatsapp/customers/+${phoneOf(1)}/memory`;
    assert.deepEqual(await server.call("GET", byAlias), { dni: "30000001" });
    assert.equal((await talk(server, "escalated", "hola")).status, "human");
    assert.deepEqual(texts(await talk(server, "waiting", "30000004")), ["Cuenta 30000004 al día."]);

    // With no request to wake them: a timeout, and two messages that were waiting to be read.
    await listed(server, "/v1/tickets?customer=silent");
    await eventually(() => assert.equal(whatsapp.texts(3).length, 1));
    const [{ writes }] = await listed(server, "/v1/tickets?customer=AR.2");
    await eventually(() => assert.equal(whatsapp.texts(2).at(-1), HANDOFF));
    // The first server might have sent these writes after the backup.
    await listed(server, "/v1/tickets?customer=owes");
    assert.deepEqual(provider.calls("3777"), []);
    assert.deepEqual([writes[0].tool, provider.calls("30000002")], ["payment", []]);
    assert.deepEqual(texts(await talk(server, "silent", "hola")), []);

    assert.match((await command(server, "restore", file)).output, /409.*already restored/);
  });

  test("that is not whole, or not for this server, is refused before anything changes", async (context) => {
    const server = await start(context, { env: { CAUCE_SECRET_KEY: "another key altogether" } });
    const bytes = readFileSync(file);
    const packed = (lines) => gzipSync(`${lines.join("\n")}\n`, { level: 0 });
    const changed = (index, change) =>
      packed(lines.with(index, JSON.stringify({ ...JSON.parse(lines.at(index)), ...change })));
    for (const [content, cause] of [
      [bytes, /CAUCE_SECRET_KEY is not the one/],
      [bytes.subarray(0, -100), /was cut short/],
      [bytes.map((byte, index) => (index === 5000 ? ~byte : byte)), /is damaged/],
      [packed(lines.slice(0, 2)), /last part is missing/],
      [packed(lines.toSpliced(2, 1).slice(0, 3)), /part 2 is missing/],
      [changed(1, { sealed: "AAAA" }), /part 1 is missing or was changed/],
      [changed(0, { format: 2 }), /newer version/],
      ["nombre,dni\n", /not a backup/],
      ["", /cut short/],
    ]) {
      const copy = join(temporaryFolder(), "copy.gz");
      writeFileSync(copy, content);
      const { code, output } = await command(server, "restore", copy);
      assert.match(output, cause);
      assert.deepEqual([code, output.trim().split("\n").length], [1, 1]);
    }
    assertRefused(await send(server, { ...JSON.parse(lines[0]), format: 2 }), 422, /newer/);
    assertRefused(await send(server, { ...JSON.parse(lines[0]), sealed: "AA" }), 422, /damaged/);
    await server.call("GET", "/v1/flows");
  });

  test("has a large customer as of one instant, even one who changes midway", async (context) => {
    const [first, second] = await Promise.all([start(context), start(context)]);
    await first.install({ agents: [{ ...AGENT, flows: [] }] });
    const path = `/v1/conversations/${(await talk(first, "large", "hola")).conversation}`;
    await first.call("POST", `${path}/replies`, { id: "1", attachments });
    let isChanged = false;
    for (let after = ""; after !== null;) {
      const part = await first.call("GET", `/v1/backup?after=${after}`);
      await second.call("POST", "/v1/restore", part);
      if (part.sealed.length > 1 << 20 && !isChanged) {
        isChanged = await first.call("POST", `${path}/replies`, { id: "2", text: "Ya lo veo." });
      }
      after = part.next;
    }
    for (const part of [path, `${path}/entries`]) {
      assert.deepEqual(await second.call("GET", part), await first.call("GET", part));
    }
    assert.equal((await second.call("GET", path)).preview, "Ya lo veo.");
  });

  test("has each customer who was answered, on a server too busy to ring any alarm", async (context) => {
    const busy = patched(`
      setAlarm = () => {};
      const call = callObject;
      let refusals = 1;
      callObject = (env, namespace, name, message) =>
        new TextDecoder().decode(message).includes("::Report\\n") && refusals-- > 0
          ? Promise.reject(new Error("overloaded"))
          : call(env, namespace, name, message);`);
    const [first, second] = await Promise.all([
      during(context, startWorkspace(provider, { env: { ...env, ...busy } })),
      start(context),
    ]);
    const body = { customer: "new", id: "1", text: "registrar titular" };
    const write = () => first.request("POST", "/v1/agents/isp/messages", { body });
    assertRefused(await write(), 503, /overloaded/);
    assert.equal((await write()).status, 200);
    await first.call("PUT", "/v1/channels/web", {
      format: 1,
      agent: "isp",
      service: { kind: "web" },
    });
    const visitor = (server, method, body) =>
      server.request(method, "/channels/main/web/messages", { key: "v".repeat(32), body });
    await visitor(first, "POST", { id: "1", text: "no tengo internet" });

    const copy = join(temporaryFolder(), "busy.gz");
    assert.equal((await command(first, "backup", copy)).code, 0);
    // As it is once it has been unpacked, and saved by an editor on Windows.
    const unpacked = gunzipSync(readFileSync(copy)).toString().trimEnd();
    writeFileSync(copy, `\uFEFF${unpacked.replaceAll("\n", "\r\n")}`);
    assert.equal((await command(second, "restore", copy)).code, 0);
    assert.deepEqual(texts(await talk(second, "new", "30000005")), ["Anoté 30000005."]);
    assert.equal((await visitor(second, "GET")).body.items[0].text, "no tengo internet");
  });

  test("does not go into a server that has been used", async (context) => {
    const server = await start(context);
    await server.call("PUT", "/v1/skills/kept", "Se queda.");
    assertRefused(await send(server, lines[0]), 409, /restore into a new one/);
    assert.equal((await server.request("GET", "/v1/skills/kept")).text, "Se queda.");
  });

  test("is only the owner's to make, and leaves no file when it fails", async () => {
    await source.restart();
    assertRefused(await admin.request("GET", "/v1/backup"), 403);
    const unmade = join(temporaryFolder(), "unmade.gz");
    const { output } = await command({ url: source.url, key: other.key }, "backup", unmade);
    await source.stop();
    assert.match(output, /403.*first workspace/);
    assert.ok(!existsSync(unmade) && !existsSync(`${unmade}.partial`));
    assert.match((await command(source, "backup", file)).output, /already exists/);
  });
});
