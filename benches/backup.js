// Time and peak memory of a backup and its restore:  node benches/backup.js [CUSTOMERS…]
// Every customer is left waiting in a flow, so each has a timer to set again. Linux only.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { command, startProvider, startWorkspace, talk, texts } from "../tests/edge/workspace.js";
import { eventually, startServer, temporaryFolder } from "../tests/support/server.js";
import { peakMemory } from "./edge/servers.js";

const env = { CAUCE_SECRET_KEY: "a key for benchmarks alone" };
const [AT_ONCE, PATIENCE_MS] = [8, 600_000];
/** A customer's last report comes within this. */
const REPORT_MS = 10_000;

async function timed(server, ...args) {
  const start = performance.now();
  const { code, output } = await command(server, ...args);
  assert.equal(code, 0, output);
  return Math.round((performance.now() - start) / 100) / 10;
}

const megabytes = (server) => Math.round(peakMemory(server.process.pid));

async function measure(provider, customers) {
  const source = await startWorkspace(provider, { env });
  const queue = Array.from({ length: customers }, (_, index) => `customer ${index}`).values();
  const write = async () => {
    for (const customer of queue) await talk(source, customer, "no tengo internet");
  };
  await Promise.all(Array.from({ length: AT_ONCE }, write));
  await sleep(REPORT_MS);
  await source.restart();

  const file = join(temporaryFolder(), "backup.gz");
  const backup = {
    backupSeconds: await timed(source, "backup", file),
    backupMB: megabytes(source),
  };
  await source.kill();

  const target = await startServer({ env });
  const restoreSeconds = await timed(target, "restore", file);
  // Each customer is asked once to take their data, and once to set their timer.
  await eventually(async () => {
    const { text } = await target.request("GET", "/v1/metrics");
    assert.ok(Number(/kind="CUSTOMERS"\} (\d+)/.exec(text)[1]) >= 2 * customers);
  }, PATIENCE_MS);
  const restoreMB = megabytes(target);
  for (const index of [0, customers - 1]) {
    const answer = await talk(target, `customer ${index}`, "30000001");
    assert.deepEqual(texts(answer), ["Cuenta 30000001 al día."]);
  }
  await target.kill();
  const fileMB = Math.round(statSync(file).size / 1e5) / 10;
  return { customers, fileMB, ...backup, restoreSeconds, restoreMB };
}

const provider = await startProvider();
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];
for (const customers of sizes) console.log(JSON.stringify(await measure(provider, customers)));
provider.stop();
