// The ways in and out of a call: Twilio, Asterisk and a browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { describe } from "node:test";
import { launchBrowser } from "../support/browser.js";
import { eventually } from "../support/server.js";
import { KEY } from "./support/host.js";
import { transcribesOnce, withMicrophone } from "./support/microphone.js";
import { GREETING, LONG, STAFF, staged, transcriptOf } from "./support/stage.js";
import { CUSTOMER, NUMBER, openStream, ring, webhook } from "./support/twilio.js";

const TRANSFER = {
  text: "Te paso con la guardia.",
  calls: { transfer_to_person: { destination: "Guardia" } },
};

describe("Twilio", { concurrency: true }, () => {
  staged("is refused without its signature, and no provider is contacted", async (stage) => {
    const { url } = await stage.open();
    const fields = { CallSid: "CA1", From: CUSTOMER, To: NUMBER };
    assert.equal((await webhook(`${url}/twilio/voice`, fields, "wrong")).status, 403);
    const stranger = await webhook(`${url}/twilio/voice`, { ...fields, To: "+15555550100" });
    assert.equal(await stranger.text(), "<Response><Reject/></Response>");

    const stream = await ring(`${url}/twilio/voice`);
    await assert.rejects(openStream(stream, "wrong"), /403/);
    const { p0 } = stream.parameters;
    const altered = { ...stream, parameters: { ...stream.parameters, p0: `A${p0.slice(1)}` } };
    await once((await openStream(altered)).socket, "close");
    assert.equal(stage.deepgram.connections + stage.cartesia.connections, 0);

    await once((await openStream(stream)).socket, "message");
    await once((await openStream(stream)).socket, "close");
    await eventually(() => assert.match(stage.host.log, /pass has been used/));
  });

  staged("transfers a caller, who is told if nobody picks up", async (stage) => {
    await stage.open();
    const caller = await stage.greeted(TRANSFER);
    await caller.say("quiero hablar con alguien");
    const record = await stage.host.record(caller.id);
    assert.equal(caller.sentences.at(-1), `ana: ${TRANSFER.text}`);
    assert.deepEqual([record.ending, record.transferredTo], ["transferred", STAFF]);
    assert.equal(stage.twilio.updates.length, 1, "nothing may cut off the transferred call");

    const [, action, number] = /<Dial action="(.*?)".*>(.*)<\/Dial>/.exec(stage.twilio.updates[0]);
    assert.equal(number, STAFF);
    const after = async (DialCallStatus) =>
      (await webhook(action.replaceAll("&amp;", "&"), { DialCallStatus })).text();
    assert.equal(await after("completed"), "<Response><Hangup/></Response>");
    assert.match(await after("no-answer"), /<Say language="es-MX">.+<\/Say><Hangup\/>/);
  });

  staged("logs a refused transfer without the number that Twilio quotes", async (stage) => {
    const host = await stage.open();
    const caller = await stage.greeted(TRANSFER);
    const refusal = JSON.stringify({ code: 21215, message: `Not allowed to call ${STAFF}` });
    stage.twilio.answer = (_, response) => response.writeHead(400).end(refusal);
    await caller.say("quiero hablar con alguien");
    const { time, ...line } = await eventually(() => {
      const problem = host.events.find(({ event }) => event === "call_problem");
      assert.ok(problem);
      return problem;
    });
    assert.equal(new Date(time).toISOString(), time);
    const cause = "the call could not be passed on: Twilio refused";
    assert.deepEqual(line, { level: "warn", event: "call_problem", call: caller.id, cause });
    assert.ok(JSON.stringify((await stage.hangUp(caller)).problems).includes(STAFF));
  });

  staged("places calls, and leaves a message on a machine", async (stage) => {
    const answeringMachine = { action: "leaveMessage", message: "Te llamamos mañana." };
    const variables = { nombre: { type: "text" } };
    const voice = { answeringMachine, variables, greeting: "Buenas tardes, {{nombre}}." };
    const host = await stage.open({ voice });
    const request = { agent: "soporte", to: CUSTOMER, variables: { nombre: "Zoë & <Co>" } };
    const place = (more, key) =>
      host.request("/calls", JSON.stringify({ ...request, ...more }), key);
    assert.equal((await place({}, "wrong")).status, 401);
    assert.equal((await place({ agent: "nadie" })).status, 404);
    assert.match((await (await place({ to: "x" })).json()).detail, /Invalid 'To'/);

    const outbound = async () => {
      const { id } = await (await place()).json();
      return { CallSid: id, Direction: "outbound-api", From: NUMBER, To: CUSTOMER };
    };
    const [toPerson, toMachine, toNobody] = [await outbound(), await outbound(), await outbound()];
    const { Url, StatusCallback, MachineDetection, From } = stage.twilio.placed[0];
    assert.deepEqual([MachineDetection, From], ["DetectMessageEnd", NUMBER]);
    const person = await stage.dial({ ...toPerson, AnsweredBy: "human" }, Url);
    const machine = await stage.dial({ ...toMachine, AnsweredBy: "machine_end_beep" }, Url);
    await webhook(StatusCallback, { ...toNobody, CallStatus: "no-answer" });
    await person.hears("ana: Buenas tardes, Zoë & <Co>.");
    await machine.isHungUpOn();
    assert.deepEqual(machine.sentences, ["ana: Te llamamos mañana."]);
    assert.equal((await host.record(machine.id)).ending, "answeringMachine");
    const { ending, direction } = await host.record(toNobody.CallSid);
    assert.deepEqual([ending, direction], ["unanswered", "outbound"]);
  });
});

describe("the other lines", { concurrency: true }, () => {
  staged("Asterisk's frames may be split anywhere, and its dialplan transfers", async (stage) => {
    const host = await stage.open();
    stage.openAi.replies.push(LONG, TRANSFER);
    const caller = await stage.dialAsterisk({ isSplit: true });
    await caller.beginsToHear(GREETING);
    caller.send(0x42, Buffer.from("unknown"));
    await caller.say("cuéntame todo");
    await caller.beginsToHear(LONG);
    caller.press("42#");
    await caller.isHungUpOn();
    const record = await host.record(caller.id);
    assert.deepEqual([record.line, record.ending], ["asterisk", "transferred"]);
    assert.equal(transcriptOf(record)[1], "caller: cuéntame todo");
    assert.ok(record.transcript[2].interrupted);
    assert.match(record.transcript[3].text, /42/);
    assert.equal(await (await host.request(`/asterisk/calls/${caller.id}/transfer`)).text(), STAFF);
    assert.equal(await host.metric("malformed_frames_total"), 1);
  });

  staged(
    "a browser's microphone makes a test call from the host's page",
    async (stage, context) => {
      const host = await stage.open();
      const browser = await launchBrowser(withMicrophone());
      context.after(() => browser.close());
      stage.script.transcribe = transcribesOnce("no tengo internet");
      stage.openAi.replies.push("Vamos a revisarlo.");

      const page = await browser.newPage();
      page.setDefaultTimeout(60_000);
      await page.goto(`${host.url}/#key=wrong`);
      await page.getByRole("button", { name: "Call" }).click();
      await page.getByText("the ticket is unknown").waitFor();
      await page.getByLabel("key").fill(KEY);
      await page.getByRole("button", { name: "Call" }).click();
      await page.getByText("Vamos a revisarlo.").waitFor();
      const lines = await page.getByRole("listitem").allTextContents();
      assert.deepEqual(lines.slice(-2), ["no tengo internet", "Vamos a revisarlo."]);
      await page.getByRole("button", { name: "Hang up" }).click();
      await eventually(async () => assert.equal(await host.metric("live_calls"), 0));
    },
  );
});
