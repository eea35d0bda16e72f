// Every suite that uses a server also proves that its runs replay with no difference.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** A new conversation is listed a second after its first message. */
const LISTING_MS = 1200;

async function all(server, path) {
  const items = [];
  let next = "";
  do {
    const page = await server.call("GET", `${path}?limit=500&after=${encodeURIComponent(next)}`);
    items.push(...page.items);
    next = page.next;
  } while (next);
  return items;
}

/** Reruns each stored run against the version that it ran on, and gives how many there were. */
export async function replayEveryRun(server) {
  if ((await all(server, "/v1/flows")).length === 0) return 0;
  await sleep(LISTING_MS);
  const files = new Map();
  let count = 0;
  for (const { id: conversation } of await all(server, "/v1/conversations")) {
    const entries = await all(server, `/v1/conversations/${conversation}/entries`);
    const runs = entries.flatMap(({ trace }) => trace?.runs ?? []).filter((run) => run.started);
    const pathOf = ({ flow, version }) =>
      `/v1/flows/${encodeURIComponent(flow)}/versions/${version}`;
    for (const [
      path,
      {
        length,
        0: { version },
      },
    ] of Map.groupBy(runs, pathOf)) {
      if (!files.has(path)) files.set(path, await server.request("GET", path));
      // As text, so that its long numbers stay exact.
      const { status, text: file } = files.get(path);
      // The flow was deleted, with its versions.
      if (status === 404) continue;
      const body = `{"file": ${file}, "version": ${version}, "conversation": "${conversation}"}`;
      const { report } = await server.call("POST", "/v1/replay", body);
      assert.deepEqual(
        report,
        { runs: length, changed: 0, stopped: 0, groups: [] },
        `${conversation} replays differently on ${path}: ${JSON.stringify(report)}`,
      );
      count += length;
    }
  }
  return count;
}
