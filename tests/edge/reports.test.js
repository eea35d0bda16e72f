// What customers tell the lists while more is happening to them.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { eventually } from "../support/server.js";
import { AGENT, startProvider, startWorkspace, talk } from "./workspace.js";

const RUNS = 12;
const provider = await startProvider();
after(() => provider.stop());

async function hurriedCustomer(context) {
  const server = await startWorkspace(provider);
  context.after(() => server.stop());
  let last;
  for (let run = 0; run < RUNS; run++) {
    await talk(server, "hurried", "no tengo internet");
    last = await talk(server, "hurried", `301112${10 + run}`);
  }
  return { server, conversation: last.conversation };
}

const countsRuns = (server, count) =>
  eventually(async () => {
    const { totals } = await server.call("GET", "/v1/flows/account/figures");
    assert.equal(totals.find(({ metric }) => metric === "runs")?.count, count);
  });

const storedRuns = async (server) =>
  (await server.call("POST", "/v1/replay", { flow: "account" })).report.runs;

describe("a backlog of rows", { concurrency: true }, () => {
  test("is listed and counted once, after kill -9 too", async (context) => {
    const { server } = await hurriedCustomer(context);
    await server.restart();
    await countsRuns(server, RUNS);
    assert.equal(await storedRuns(server), RUNS);
  });

  test("does not bring back a conversation that was deleted", async (context) => {
    const { server, conversation } = await hurriedCustomer(context);
    await server.call("PUT", "/v1/agents/other", { ...AGENT, id: "other" });
    await server.say("other", "hurried", "no tengo internet");
    await server.call("DELETE", `/v1/conversations/${conversation}`);
    await countsRuns(server, RUNS + 1);
    const { items } = await server.call("GET", "/v1/conversations");
    assert.deepEqual(
      items.map(({ agent }) => agent),
      ["other"],
    );
    assert.equal(await storedRuns(server), 1);
  });
});
