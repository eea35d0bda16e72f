// `cargo xtask bench edge`:  node benches/edge.js [--json] [CASE…]

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startMock } from "../tests/support/server.js";
import { LIST_OBJECTS, seedable, seedRows } from "./edge/lists.js";
import { Crowd, median } from "./edge/load.js";
import { bareCauce, bareFloor, peakMemory, startCauce } from "./edge/servers.js";
import { webhookAcknowledgement } from "./edge/webhook.js";

const CUSTOMERS = 200;
const ROUNDS = 5;
/** workerd puts an object to sleep after 10 idle seconds, which start after its last report. */
const ASLEEP_MS = 21_000;
/** About what one object can take in a second. */
const OBJECT_REQUESTS = 1000;

const api = await startMock(() => ({ body: { name: "Ana" } }));
const higher = (ours, peer, unit) => ({ ours, peer, unit, ratio: ours / peer });
const lower = (ours, peer, unit) => ({ ours, peer, unit, ratio: peer / ours });

async function withServers(starts, measure) {
  const servers = await Promise.all(starts);
  return measure(...servers).finally(() => Promise.all(servers.map((server) => server.stop())));
}

const beside = (measure) => withServers([startCauce(api.url), bareFloor(api.url)()], measure);

/** The median of several rounds for each subject, taken by turns so that both meet the same noise. */
async function alternate(subjects, measure, rounds = ROUNDS) {
  const results = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) results[index].push(await measure(subject));
  }
  return results.map(median);
}

const throughput = (agent) => () =>
  beside(async (...servers) => {
    const crowds = servers.map((server) => new Crowd(server, agent, CUSTOMERS));
    for (const crowd of crowds) await crowd.talk(4000);
    const rates = await alternate(crowds, async (crowd) => {
      const start = performance.now();
      return (await crowd.talk(4000)).length / ((performance.now() - start) / 1000);
    });
    return higher(...rates, "turns/s");
  });

const asleep = () =>
  beside(async (...servers) => {
    const crowds = servers.map((server) => new Crowd(server, "plain", CUSTOMERS));
    for (const crowd of crowds) await crowd.talk(CUSTOMERS * 5);
    await sleep(ASLEEP_MS);
    const wake = async (crowd) => median(await crowd.talk(CUSTOMERS / ROUNDS, 1));
    return lower(...(await alternate(crowds, wake)), "ms");
  });

async function cold() {
  const launchers = [await bareCauce(await startCauce(api.url)), bareFloor(api.url)];
  let run = 0;
  const firstTurn = async (launch) => {
    const start = performance.now();
    const server = await launch();
    await new Crowd(server, "plain", 1, `cold-${run++}`).talk(1, 1);
    const milliseconds = performance.now() - start;
    await server.stop();
    return milliseconds;
  };
  return lower(...(await alternate(launchers, firstTurn, 15)), "ms");
}

/** Every process of the server, at its peak, against the limit. */
const memory = () =>
  withServers([startCauce(api.url)], async (server) => {
    await new Crowd(server, "plain", 1000).talk(1000);
    await sleep(3000);
    return lower(peakMemory(server.process.pid), 512, "MB");
  });

/** At a person's pace no two turns share a report, which is the most that the lists are asked. */
const sharedCapacity = () =>
  withServers([startCauce(api.url)], async (server) => {
    const crowd = new Crowd(server, "plain", CUSTOMERS);
    for (let round = 0; round < 2; round++) await crowd.talk(CUSTOMERS).then(() => sleep(10_000));
    const { text } = await server.request("GET", "/v1/metrics");
    const perTurn = Number(/kind="LISTS"} (\d+)/.exec(text)[1]) / (CUSTOMERS * 2);
    return lower(perTurn, (OBJECT_REQUESTS * LIST_OBJECTS) / 5000, "requests/turn");
  });

function listPage() {
  const env = seedable();
  async function seeded(count) {
    const server = await startCauce(api.url, env);
    const seed = async (_, customer) => {
      const rows = Array.from({ length: 100 }, (_, index) => {
        const at = new Date(Date.now() - Math.random() * 1e9);
        const item = { customer, at, preview: "¿Me pasás el DNI? ".repeat(16) };
        return { list: "conversations", agent: `a${index}`, key: "", tag: "ended", at, item };
      });
      await seedRows(server, customer, rows);
    };
    await Promise.all(Array.from({ length: count / 100 }, seed));
    return server;
  }
  return withServers([seeded(100_000), seeded(1000)], async (...servers) => {
    const load = async (server) => {
      const start = performance.now();
      assert.equal((await server.call("GET", "/v1/conversations")).items.length, 100);
      return performance.now() - start;
    };
    return lower(...(await alternate(servers, load, 51)), "ms");
  });
}

const CASES = {
  "edge-turns": throughput("plain"),
  "edge-turns-lookup": throughput("lookup"),
  "edge-cold": cold,
  "edge-asleep": asleep,
  "edge-waiting-1000": memory,
  "edge-shared-requests": sharedCapacity,
  "edge-page-100000": listPage,
  "edge-webhook-p95-at-10": () => webhookAcknowledgement(10),
  "edge-webhook-p95-at-40": () => webhookAcknowledgement(40),
};

const options = { json: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const rows = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  rows.push({ case: name, ...(await CASES[name]()) });
}
api.stop();
const rounded = JSON.stringify(rows, (_, value) =>
  value.toPrecision ? +value.toPrecision(3) : value,
);
if (values.json) console.log(rounded);
else console.table(JSON.parse(rounded));
