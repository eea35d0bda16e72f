// Whatever breaks, no caller is left in silence, no other call is harmed and no record is lost.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { fileURLToPath } from "node:url";
import { eventually } from "../support/server.js";
import { VoiceHost, writeFiles } from "./support/host.js";
import { GREETING, STAFF, staged, transcriptOf } from "./support/stage.js";
import { CUSTOMER, NUMBER, webhook } from "./support/twilio.js";

const WASM_AS = fileURLToPath(new URL("../../node_modules/.bin/wasm-as", import.meta.url));
const REPLY = "Sigo aquí contigo.";

async function isAnswered(caller) {
  await caller.say("hola");
  await caller.hears(`ana: ${REPLY}`);
}

describe("providers", { concurrency: true }, () => {
  staged("that drop are reconnected, and nothing said is lost", async (stage) => {
    await stage.open();
    const caller = await stage.greeted(REPLY);
    stage.deepgram.drops = 1;
    stage.cartesia.drop();
    await isAnswered(caller);
    assert.deepEqual([stage.deepgram.connections, stage.cartesia.connections], [2, 2]);
    assert.equal(await stage.host.metric('provider_failures_total{provider="deepgram"}'), 1);
    assert.match((await stage.hangUp(caller)).problems.at(-1).message.en, /^deepgram: .*reset/);
  });

  for (const provider of ["deepgram", "cartesia", "openAi"]) {
    staged(`${provider} stays down: the caller is told and transferred`, async (stage) => {
      await stage.open();
      const caller = await stage.greeted(REPLY);
      stage[provider].fail();
      await caller.say("hola");
      // A model that fails once is given another chance.
      while (!caller.isOver) await caller.say("¿hola?");
      const { transferredTo } = await stage.host.record(caller.id);
      assert.equal(transferredTo, STAFF);
      const [twiml] = stage.twilio.updates;
      assert.ok(provider === "cartesia" ? twiml.includes("<Say") : caller.heard.length > 1);
    });
  }
});

describe("the host", { concurrency: true }, () => {
  staged("skips malformed frames, and drops only the call that sends a huge one", async (stage) => {
    await stage.open();
    const [clumsy, huge] = await Promise.all([stage.greeted(REPLY), stage.greeted()]);
    const frames = ["", "{", "[]", '{"event":"media"}', '{"event":7}', "[".repeat(9000)];
    for (const frame of [...frames, Buffer.from([0, 255])]) clumsy.socket.send(frame);
    clumsy.send("media", { payload: "not base64!" });
    clumsy.send("dtmf", { digit: "seven" });
    clumsy.send("mark", { name: "999" });
    huge.send("media", { payload: "A".repeat(1 << 20) });
    await huge.isHungUpOn();
    await isAnswered(clumsy);
    assert.equal(await stage.host.metric("malformed_frames_total"), 9);
    assert.deepEqual(transcriptOf(await stage.host.record(huge.id)), [`agent: ${GREETING}`]);
  });

  staged("transfers a call whose engine traps, and keeps its record", async (stage) => {
    await stage.open({}, { args: ["--call-memory", "2"] });
    const [doomed, other] = await Promise.all([stage.greeted(REPLY), stage.greeted()]);
    await doomed.say("más de lo que cabe ".repeat(200_000));
    const record = await stage.host.record(doomed.id);
    assert.deepEqual([record.ending, record.transferredTo], ["failed", STAFF]);
    assert.deepEqual(transcriptOf(record), [`agent: ${GREETING}`]);
    assert.match(stage.twilio.updates[0], /<Say.*<Dial/);
    await isAnswered(other);
    assert.equal(await stage.host.metric("engine_failures_total"), 1);
  });

  staged("keeps serving while engines run away, and stops them", async (stage) => {
    const engine = join(stage.folder, "runaway.wasm");
    execFileSync(WASM_AS, [fileURLToPath(new URL("runaway.wat", import.meta.url)), "-o", engine]);
    const host = await stage.launch([stage.save(), "--engine", engine], { cache: stage.folder });
    const callers = await Promise.all([1, 2, 3].map(() => stage.dial()));
    await eventually(async () => assert.equal(await host.metric("live_calls"), 3));
    for (const { id } of callers) {
      const { ending, problems } = await host.record(id);
      assert.equal(ending, "failed");
      assert.match(problems[0].message.en, /the engine stopped: .*interrupt/);
    }
  });

  staged("lets calls finish when told to stop, and ends them when told twice", async (stage) => {
    const host = await stage.open();
    const caller = await stage.greeted(REPLY);
    assert.deepEqual(await (await host.request("/health")).json(), { status: "ok", calls: 1 });
    host.process.kill("SIGTERM");
    await eventually(async () => assert.equal((await host.request("/health")).status, 503));
    const ringing = { CallSid: "CA1", From: CUSTOMER, To: NUMBER };
    assert.equal((await webhook(`${host.url}/twilio/voice`, ringing)).status, 503);
    await isAnswered(caller);
    host.process.kill("SIGTERM");
    assert.deepEqual(await host.exited, [0, null]);
    assert.equal(caller.sentences.at(-1), "ana: Te paso con una persona del equipo.");
    assert.equal((await host.record(caller.id)).transferredTo, STAFF);
  });

  staged("refuses calls past --max-calls", async (stage) => {
    await stage.open({}, { args: ["--max-calls", "1"] });
    const caller = await stage.greeted();
    await assert.rejects(stage.dial(), /--max-calls/);
    await stage.hangUp(caller);
    await stage.greeted();
  });

  staged(
    "has the record of a call that kill -9 cut short, and of an older host's",
    async (stage) => {
      const host = await stage.open({ voice: { recording: true } });
      const caller = await stage.greeted(REPLY);
      await isAnswered(caller);
      await host.kill();
      cpSync(new URL("spool", import.meta.url), join(host.data, "spool"), { recursive: true });
      await host.start();
      const record = await host.record(caller.id);
      assert.deepEqual([record.ending, transcriptOf(record)[1]], ["failed", "caller: hola"]);
      assert.ok(record.recording.bytes > 32_000);
      assert.deepEqual(transcriptOf(await host.record("format-1")), ["agent: Hola."]);
      await eventually(() => assert.deepEqual(readdirSync(join(host.data, "spool")), []));
    },
  );

  staged("names a broken file, and goes on with the last good workspace", async (stage) => {
    const host = await stage.open({}, { files: { "agents/._soporte.json": "\0" } });
    writeFiles(stage.folder, { "agents/soporte.json": '{"format": 1,' });
    await eventually(() => assert.match(host.log, /agents\/soporte\.json/));
    await stage.greeted();
    await assert.rejects(new VoiceHost([stage.folder]).start(), /error: .*agents\/soporte\.json/);
    await assert.rejects(new VoiceHost([join(stage.folder, "none")]).start(), /cannot read .*none/);
  });
});
