// Whole calls through Twilio, judged by what the caller hears and by the record.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { Webhook } from "standardwebhooks";
import { eventually, startMock } from "../support/server.js";
import { COUGH, encode, holdsSpeech, sidesOf } from "./support/audio.js";
import { SECRETS } from "./support/host.js";
import { GREETING, LONG, staged, transcriptOf } from "./support/stage.js";
import { CUSTOMER, NUMBER } from "./support/twilio.js";

const handOver = (text, name) => ({ text, calls: { [`handover_${name}`]: {} } });
const byModel = (from, to) => {
  return { id: `${from}-${to}`, from, to, trigger: { type: "model", condition: `Pide ${to}.` } };
};

describe("a call", { concurrency: true }, () => {
  staged("is heard, recorded, analysed and posted to the webhook", async (stage, context) => {
    const receiver = await startMock(() => ({ status: receiver.requests.length > 1 ? 200 : 500 }));
    context.after(receiver.stop);
    const webhook = { url: receiver.url, secret: "{{secrets.WEBHOOK}}" };
    await stage.open({ voice: { recording: true, analysis: { fields: {} }, webhook } });
    const caller = await stage.greeted("Qué pena oír eso. Vamos a revisarlo ahora.");
    await caller.say("no tengo internet");
    await caller.hears("ana: Qué pena oír eso.", "ana: Vamos a revisarlo ahora.");
    const record = await stage.hangUp(caller);

    assert.deepEqual(transcriptOf(record), [
      `agent: ${GREETING}`,
      "caller: no tengo internet",
      "agent: Qué pena oír eso. Vamos a revisarlo ahora.",
    ]);
    const { line, from, to, ending, nodes, analysis, usage, latency } = record;
    assert.deepEqual([line, from, to, ending], ["twilio", CUSTOMER, NUMBER, "callerHungUp"]);
    assert.deepEqual([nodes, analysis.summary, latency.length], [undefined, "Una llamada.", 1]);
    assert.equal(usage.characters, stage.cartesia.texts.join("").length);
    assert.equal(stage.deepgram.query.language, "es");

    const wav = readFileSync(join(stage.host.data, "calls", `${caller.id}.wav`));
    assert.deepEqual([wav.length, wav.readUInt32LE(40)], [record.recording.bytes, wav.length - 44]);
    const [callers, agents] = sidesOf(wav);
    assert.ok(holdsSpeech(encode(callers)));
    const recorded = stage.script.recognise(agents).map(({ text }) => text);
    assert.deepEqual(recorded, stage.cartesia.texts);

    await eventually(() => assert.equal(receiver.requests.length, 2));
    const { body, headers } = receiver.requests[1];
    assert.deepEqual(new Webhook(SECRETS.WEBHOOK).verify(body, headers).data, record);
    assert.equal(await stage.host.metric('calls_total{ending="callerHungUp"}'), 1);
    for (const secret of [...Object.values(SECRETS), CUSTOMER, "no tengo internet"]) {
      assert.ok(!stage.host.log.includes(secret));
    }
  });

  staged("changes voice and provider, each at the right pitch and length", async (stage) => {
    const billing = { tts: stage.openAi.setting({ voice: "bruno" }), entryPhrase: "Aquí cobros." };
    await stage.open({
      subagents: [
        { id: "cobros", name: "Cobros", ...billing },
        { id: "ventas", name: "Ventas", tts: stage.elevenLabs.setting("carla") },
      ],
      transitions: [byModel("main", "cobros"), byModel("cobros", "ventas")],
    });
    const caller = await stage.greeted(
      handOver("Claro que te ayudo. Te paso con cobros.", "cobros"),
      "No debes nada este mes.",
      handOver(" ", "ventas"),
      "Tenemos un plan mejor.",
    );
    await caller.say("cuánto debo");
    await caller.hears(
      "ana: Claro que te ayudo.",
      "ana: Te paso con cobros.",
      "bruno: Aquí cobros.",
      "bruno: No debes nada este mes.",
    );
    assert.equal(stage.elevenLabs.connections, 1, "a neighbour's voice is connected in advance");
    await caller.say("quiero otro plan");
    await caller.hears("bruno: No debes nada este mes.", "carla: Tenemos un plan mejor.");
    const record = await stage.hangUp(caller);
    assert.deepEqual(transcriptOf(record).slice(2), [
      "main: Claro que te ayudo. Te paso con cobros.",
      "cobros: Aquí cobros. No debes nada este mes.",
      "caller: quiero otro plan",
      "ventas: Tenemos un plan mejor.",
    ]);
    const path = record.nodes.map(({ node, trigger }) => `${trigger} ${node}`);
    assert.deepEqual(path, ["start main", "model cobros", "model ventas"]);
  });

  staged("returns to the main agent from a subagent whose voice is down", async (stage) => {
    stage.elevenLabs.fail();
    const sales = { tts: stage.elevenLabs.setting("carla"), entryPhrase: "Aquí ventas." };
    await stage.open({
      subagents: [{ id: "ventas", name: "Ventas", ...sales }],
      transitions: [byModel("main", "ventas")],
    });
    const reply = "Te cuento los planes.";
    const caller = await stage.greeted(handOver("", "ventas"), reply, reply);
    await caller.say("quiero otro plan");
    await caller.hears(`ana: ${reply}`);
    const { nodes } = await stage.hangUp(caller);
    assert.deepEqual(nodes.at(-1).fallback, { subagent: "ventas", reason: "voiceUnreachable" });
  });

  staged("learns that a subagent was deleted after it began", async (stage) => {
    const subagents = [{ id: "ventas", name: "Ventas", tts: { voice: "carla" } }];
    await stage.open({ subagents, transitions: [byModel("main", "ventas")] });
    const deleteFirst = async () => {
      stage.save();
      await eventually(() => assert.match(stage.host.log, /"event":"workspace_changed"/));
      return handOver("", "ventas");
    };
    const caller = await stage.greeted(deleteFirst, "Te atiendo yo misma.");
    await caller.say("quiero otro plan");
    await caller.hears("ana: Te atiendo yo misma.");
    const { nodes } = await stage.hangUp(caller);
    assert.deepEqual(nodes.at(-1).fallback, { subagent: "ventas", reason: "deleted" });
  });

  staged("is cleared once when interrupted, though the provider keeps sending", async (stage) => {
    await stage.open();
    const caller = await stage.greeted(
      `${LONG} ${"Y otra frase más. ".repeat(9)}`,
      "Dime, te oigo.",
    );
    stage.cartesia.paceMs = 100;
    await caller.say("cuéntame todo");
    await caller.beginsToHear(LONG);
    await caller.play(Buffer.alloc(0));
    stage.cartesia.paceMs = 1;
    await caller.say("espera un momento por favor");
    await caller.hears(`ana: ${LONG}…`, "ana: Dime, te oigo.");
    assert.equal(caller.clears, 1);
    const { text, interrupted } = (await stage.hangUp(caller)).transcript[2];
    assert.ok(interrupted && LONG.startsWith(text) && text.length < LONG.length, text);
    const history = stage.openAi.requests.at(-1).messages;
    assert.ok(history.at(-2).content.startsWith(text));
    assert.doesNotMatch(JSON.stringify(history), /otra frase|hasta el final/);
  });

  staged("goes on with its sentence after a cough", async (stage) => {
    await stage.open();
    const caller = await stage.greeted(`${LONG} Eso era todo, gracias.`);
    await caller.say("cuéntame todo");
    await caller.beginsToHear(LONG);
    await caller.play(COUGH);
    await caller.hears("ana: Eso era todo, gracias.");
    const { transcript } = await stage.hangUp(caller);
    assert.deepEqual(
      [transcript.length, transcript[2].text],
      [3, `${LONG} Eso era todo, gracias.`],
    );
  });

  staged("stays within ElevenLabs' five contexts through 20 interruptions", async (stage) => {
    await stage.open({ voice: { tts: stage.elevenLabs.setting("ana") } });
    const caller = await stage.greeted(...Array(20).fill(LONG), "Ya está todo dicho.");
    stage.elevenLabs.paceMs = 100;
    for (let asked = 2; asked <= 21; asked++) {
      caller.press("1#");
      await eventually(() => assert.equal(stage.elevenLabs.texts.length, asked));
    }
    caller.press("1#");
    await caller.beginsToHear("Ya está todo dicho.");
  });

  staged("ends only after its goodbye, even if the last mark is lost", async (stage) => {
    await stage.open();
    const caller = await stage.greeted({ text: LONG, calls: { end_call: {} } });
    caller.losesMarks = true;
    await caller.say("adiós");
    await caller.isHungUpOn();
    assert.equal(caller.sentences.at(-1), `ana: ${LONG}`);
    assert.equal((await stage.host.record(caller.id)).ending, "agentHungUp");
  });

  staged("can be transcribed by an OpenAI-compatible server", async (stage) => {
    await stage.open({ voice: { stt: stage.openAi.setting() } });
    const caller = await stage.greeted("Te he oído bien.");
    await caller.say("no tengo internet");
    await caller.hears("ana: Te he oído bien.");
    assert.equal(stage.openAi.requests[0].messages.at(-1).content, "no tengo internet");
  });

  staged("in speech-to-speech mode is interrupted, reconnected and ended", async (stage) => {
    const { baseUrl, apiKey } = stage.openAi.setting();
    await stage.open({
      voice: { mode: "speechToSpeech", realtime: { baseUrl, apiKey, voice: "ana" } },
      subagents: [{ id: "ventas", name: "Ventas" }],
      transitions: [byModel("main", "ventas")],
    });
    const goodbye = { text: "Hasta pronto, entonces.", calls: { end_call: {} } };
    const caller = await stage.greeted(LONG, "Dime, te oigo.", goodbye);
    await caller.say("cuéntame todo");
    await caller.beginsToHear(LONG);
    await caller.say("espera un momento por favor");
    await caller.hears(`ana: ${LONG}…`, "ana: Dime, te oigo.");
    stage.openAi.drop();
    await caller.say("adiós");
    await caller.isHungUpOn();
    assert.equal(caller.sentences.at(-1), `ana: ${goodbye.text}`);

    const sent = (type) => stage.openAi.events.filter((event) => event.type === type);
    assert.equal(sent("conversation.item.truncate").length, 1);
    assert.match(JSON.stringify(sent("conversation.item.create")), /cuéntame todo/);
    assert.doesNotMatch(JSON.stringify(sent("session.update")), /handover/);
    const { ending, usage, transcript } = await stage.host.record(caller.id);
    assert.deepEqual([ending, usage.inputTokens, transcript.length], ["agentHungUp", 400, 7]);
    assert.equal(stage.deepgram.connections + stage.cartesia.connections, 0);
  });
});
