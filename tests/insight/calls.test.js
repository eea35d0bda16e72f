// The runs of flows in phone calls are stored, replayed and counted as chat's are.

import assert from "node:assert/strict";
import { account } from "../edge/workspace.js";
import { startMock, startServer } from "../support/server.js";
import { SECRETS } from "../voice/support/host.js";
import { staged } from "../voice/support/stage.js";
import { counted } from "./support.js";

staged("a call's runs are counted and replayed, and stay masked", async (stage, t) => {
  const [server, billing] = await Promise.all([
    startServer(),
    startMock(() => ({ body: { plan: "fibra" } })),
  ]);
  t.after(() => Promise.all([server.stop(), billing.stop()]));
  const flow = account("Tienes {{found.plan}}.");
  flow.variables = { ...flow.variables, dni: { type: "document", sensitive: true } };
  await server.install({
    secrets: SECRETS,
    tools: { account: { kind: "http", url: `${billing.url}/{{dni}}` } },
    flows: [flow],
    agents: [stage.agent({ model: undefined, flows: [flow.id] })],
  });
  await stage.launch(["--server", server.url, "--key", server.key]);

  const [leaves, stays] = [await stage.greeted(), await stage.greeted()];
  for (const caller of [leaves, stays]) {
    await caller.say("no tengo internet");
    await caller.hears(`ana: ${flow.nodes.ask.prompt}`);
  }
  leaves.hangUp();
  await stays.say("tres seis seis cuatro siete cinco nueve cinco");
  await stays.hears("ana: Tienes fibra.");
  stays.hangUp();

  await counted(server, "/v1/flows/account/figures", "runs   2", "left ask  1", "ended end  1");
  const { report } = await server.call("POST", "/v1/replay", {
    file: { ...flow, nodes: account("Otro.").nodes },
  });
  assert.partialDeepStrictEqual(report, { runs: 2, changed: 1 });
  const [conversation] = report.groups[0].runs;
  const shown = [
    report,
    await server.call("GET", `/v1/calls/${stays.id}`),
    await server.call("GET", `/v1/conversations/${conversation}/entries`),
    await server.call("POST", `/v1/conversations/${conversation}/tests`),
  ];
  assert.doesNotMatch(JSON.stringify(shown), /36647595|seis/);
  assert.equal(await server.stop(), 2);
});
