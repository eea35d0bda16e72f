// Servers whose disk fills up. This needs the right to mount a tmpfs, and is skipped without it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startProvider, startWorkspace } from "../edge/workspace.js";
import { Telegram } from "../mocks/telegram.js";
import { eventually, temporaryFolder } from "../support/server.js";
import { VoiceHost } from "../voice/support/host.js";
import { GREETING, staged, transcriptOf } from "../voice/support/stage.js";

const SIZE = 32 << 20;

/** Customers' messages by the API and by a webhook, and saved files; each told apart by its text. */
function writers(server, telegram) {
  const entries = async (channel, customer) => {
    const id = Buffer.from(`isp/${channel}/${customer}`).toString("base64url");
    return (await server.request("GET", `/v1/conversations/${id}/entries?limit=500`)).text;
  };
  const say = (customer) => ({
    write: (text) =>
      server.request("POST", "/v1/agents/isp/messages", {
        body: { customer: customer(text), id: text, text },
      }),
    read: (text) => entries("api", customer(text)),
  });
  const sender = JSON.parse(telegram.text(1, "hola").body).message.from.id;
  return {
    "known customer": say(() => "ana"),
    "new customer": say((text) => text),
    webhook: {
      write: (text) => telegram.post(telegram.text(1, text)),
      read: () => entries("telegram", sender),
    },
    file: {
      write: (text) => server.request("PUT", `/v1/knowledge/${text}.md`, { body: `# ${text}` }),
      read: async (text) => {
        const { status, text: file } = await server.request("GET", `/v1/knowledge/${text}.md`);
        return status === 200 ? file : "";
      },
    },
  };
}

/** A small disk of this test's own, unless it cannot have one and is skipped. */
function mountDisk(t) {
  const path = temporaryFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${SIZE}`, "tmpfs", path]).status !== 0) {
    return t.skip("a tmpfs cannot be mounted here");
  }
  t.after(() => spawnSync("umount", ["--lazy", path]));
  const filler = join(path, "filler");
  const append = () => writeFileSync(filler, Buffer.alloc(SIZE), { flag: "a" });
  return { path, fill: () => assert.throws(append, /ENOSPC/), free: () => rmSync(filler) };
}

test("a full disk loses nothing that was acknowledged, and needs no restart", async (t) => {
  const disk = mountDisk(t);
  if (!disk) return;
  const running = [];
  t.after(() => Promise.all(running.map((part) => part.stop())));
  running.push(await startProvider(), await new Telegram().start());
  const [provider, telegram] = running;
  const server = await startWorkspace(provider, { data: join(disk.path, "data") });
  running.push(server);
  await server.install({ secrets: telegram.secrets });
  const channel = { format: 1, agent: "isp", burstMs: 0, service: telegram.service };
  await server.call("PUT", "/v1/channels/telegram", channel);
  telegram.webhookUrl = `${server.url}/channels/main/telegram`;

  const kinds = Object.entries(writers(server, telegram));
  const acknowledged = [];
  /** One write of each kind. Gives the kinds that were refused. */
  async function round() {
    const refused = [];
    for (const [kind, { write, read }] of kinds) {
      const text = `nota-${telegram.nextId()}-fin`;
      const answer = await write(text);
      if (answer.status < 300) acknowledged.push({ kind, text, read });
      else refused.push(kind);
      // Chatwoot repeats a webhook only after a 500.
      const refusal = kind === "webhook" ? 500 : 503;
      assert.ok(answer.status < 300 || answer.status === refusal, `${kind}: ${answer.text}`);
      if (answer.status === 503) assert.match(answer.body.detail, /disk (is|may be) full/);
    }
    return refused;
  }

  assert.deepEqual(await round(), []);
  const refused = new Set();
  // Files that are closed give room back, so the disk is filled before each round.
  for (let rounds = 0; refused.size < kinds.length; rounds++) {
    assert.ok(rounds < 100, `only ${[...refused]} were refused`);
    disk.fill();
    for (const kind of await round()) refused.add(kind);
  }
  disk.free();
  await eventually(() => assert.match(server.logs(), /full/i));
  await eventually(async () => assert.deepEqual(await round(), []));

  await server.restart();
  for (const { kind, text, read } of acknowledged) {
    await eventually(async () => assert.ok((await read(text)).includes(text), `${kind}: ${text}`));
  }
});

staged("calls go on with a full disk, and their records wait for room", async (stage, t) => {
  const disk = mountDisk(t);
  if (!disk) return;
  stage.host = new VoiceHost([stage.save({ voice: { recording: true } })]);
  stage.host.data = disk.path;
  await stage.host.start();

  const before = await stage.greeted();
  disk.fill();
  const during = await stage.greeted("Ya lo reviso.");
  await during.say("tengo un problema");
  await during.hears("ana: Ya lo reviso.");
  for (const caller of [before, during]) caller.hangUp();
  await eventually(async () => assert.equal(await stage.host.metric("live_calls"), 0));
  disk.free();

  assert.equal((await stage.host.record(before.id)).ending, "callerHungUp");
  const said = transcriptOf(await stage.host.record(during.id));
  assert.deepEqual(said, [
    `agent: ${GREETING}`,
    "caller: tengo un problema",
    "agent: Ya lo reviso.",
  ]);
});
