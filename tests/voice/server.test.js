// A host that takes its agents from a real server, and sends it the records.

import assert from "node:assert/strict";
import { eventually, startMock, startServer } from "../support/server.js";
import { SECRETS } from "./support/host.js";
import { staged, transcriptOf } from "./support/stage.js";
import { CUSTOMER } from "./support/twilio.js";

staged("a call uses the server's tools, and its record outlasts an outage", async (stage, t) => {
  const billing = await startMock(() => ({ body: { overdue: 1 } }));
  const server = await startServer();
  t.after(() => Promise.all([server.stop(), billing.stop()]));
  const headers = { "x-key": "{{secrets.BILLING}}" };
  const account = { kind: "http", method: "GET", url: `${billing.url}/{{phone}}`, headers };
  const entryCheck = { tool: "account", params: { phone: "{{caller.phone}}" } };
  const overdue = { var: "body.overdue", op: "gt", value: 0 };
  const agent = stage.agent({
    tools: ["account"],
    voice: { recording: true },
    subagents: [
      { id: "facturas", name: "Facturas", entryCheck },
      { id: "cobros", name: "Cobros", tts: { voice: "bruno" } },
    ],
    transitions: [
      { id: "t1", from: "main", to: "facturas", trigger: { type: "model", condition: "Paga." } },
      { id: "t2", from: "facturas", to: "cobros", trigger: { type: "entryCheck", if: overdue } },
    ],
  });
  const secrets = { ...SECRETS, BILLING: "billing-key" };
  await server.install({ secrets, tools: { account }, agents: [agent] });
  const { key } = await server.call("POST", "/v1/keys", { name: "voice", scopes: ["voice"] });
  await assert.rejects(stage.launch(["--server", server.url, "--key", "wrong"]), /401/);
  const host = await stage.launch(["--server", server.url, "--key", key]);

  const caller = await stage.greeted({ calls: { handover_facturas: {} } }, "Tienes una deuda.");
  await caller.say("quiero pagar");
  await caller.hears("bruno: Tienes una deuda.");
  const [request] = billing.requests;
  assert.deepEqual(decodeURIComponent(request.url), `/${CUSTOMER}`);
  assert.equal(request.headers["x-key"], secrets.BILLING);

  await server.kill();
  const during = await stage.greeted();
  for (const each of [caller, during]) each.hangUp();
  await eventually(async () => assert.equal(await host.metric("undelivered_records"), 2));
  await server.restart();
  await eventually(async () => assert.equal(await host.metric("undelivered_records"), 0));

  const record = await server.call("GET", `/v1/calls/${caller.id}`);
  assert.equal(transcriptOf(record).at(-1), "cobros: Tienes una deuda.");
  assert.equal((await server.call("GET", `/v1/calls/${during.id}`)).ending, "callerHungUp");
  const authorized = { headers: { authorization: `Bearer ${server.key}` } };
  const recording = await fetch(`${server.url}/v1/calls/${caller.id}/recording`, authorized);
  assert.equal((await recording.arrayBuffer()).byteLength, record.recording.bytes);
});

staged("a host that starts while its server is down waits for it", async (stage, t) => {
  const server = await startServer();
  t.after(() => server.stop());
  await server.install({ secrets: SECRETS, agents: [stage.agent()] });
  const { key } = await server.call("POST", "/v1/keys", { name: "voice", scopes: ["voice"] });
  await server.kill();
  const host = await stage.launch(["--server", server.url, "--key", key]);
  const health = await host.request("/health");
  assert.equal(health.status, 503);
  assert.match((await health.json()).detail, /has not reached its server/);

  await server.restart();
  await eventually(async () => assert.equal((await host.request("/health")).status, 200));
  await stage.greeted();
});
