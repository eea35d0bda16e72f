// How long WhatsApp waits for its 200 while every turn waits 2 s for the model.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { received, startWorkspace } from "../../tests/channels/workspace.js";
import { WhatsApp } from "../../tests/mocks/whatsapp.js";
import { eventually } from "../../tests/support/server.js";

const TARGET_MS = 25;
const MODEL_MS = 2000;
/** Each customer writes this often, and is new the first time. */
const ROUND_SECONDS = 5;
const ROUNDS = 3;

/** Its peer is the target. */
export async function webhookAcknowledgement(perSecond) {
  const customers = perSecond * ROUND_SECONDS;
  const workspace = await startWorkspace();
  try {
    const model = await workspace.addModelAgent("slow", async () => {
      await sleep(MODEL_MS);
      const message = {
        content: JSON.stringify({ flow: "no-internet", values: [], act: "answer" }),
      };
      return { body: { choices: [{ message, finish_reason: "stop" }] } };
    });
    const mock = await workspace.connect(WhatsApp, "whatsapp", { agent: "slow" });
    await mock.post(mock.text(0, "se me cortó la conexión"));
    await received(mock, 0, 1);

    // Webhooks leave on a schedule, so a slow answer cannot lighten the load.
    const start = performance.now();
    const timings = Array.from({ length: customers * ROUNDS }, async (_, index) => {
      await sleep(start + (index * 1000) / perSecond - performance.now());
      const webhook = mock.text((index % customers) + 1, `sigo sin conexión en el piso ${index}`);
      const sent = performance.now();
      assert.equal((await mock.post(webhook)).status, 200);
      return performance.now() - sent;
    });
    const sorted = (await Promise.all(timings)).toSorted((a, b) => a - b);
    for (let customer = 1; customer <= customers; customer++) {
      await eventually(async () => {
        const turns = await workspace.heard("whatsapp", mock.idOf(customer), "slow");
        assert.equal(turns.join("\n").split("\n").length, ROUNDS);
        await received(mock, customer, turns.length);
      });
    }
    assert.ok(model.requests.length > customers);

    const ours = sorted[Math.ceil(sorted.length * 0.95) - 1];
    return { ours, peer: TARGET_MS, unit: "ms", ratio: TARGET_MS / ours };
  } finally {
    await workspace.stop();
  }
}
