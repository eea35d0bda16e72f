// A server that has the world's workspace, and what is put in it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { conversationId } from "../../tests/channels/workspace.js";
import { eventually, startServer } from "../../tests/support/server.js";
import { seedable, seedRows } from "../edge/lists.js";
import { AGENT } from "./inputs.js";
import { assertSays, cauce, cpuOf, timed } from "./world.js";

const ROWS_AT_ONCE = 1000;

export async function served(world) {
  const server = await startServer({ env: seedable() });
  world.onClose(() => server.stop());
  server.timed = (work) => timed(() => cpuOf(server.process.pid), work);
  server.cauce = (args, where = world) =>
    cauce(where, [...args, "--url", server.url, "--key", server.key]);
  server.turn = async ({ say, answer }, customer = randomUUID()) =>
    assertSays(await server.say(AGENT, customer, say), answer);
  server.pushMs = await server.timed(() => server.cauce(["push", "--publish"]));
  return server;
}

/** A customer who has written many times: their id, their conversation's, and their next turn. */
export async function regular(world) {
  const [server, { zones }] = [await world.get(served), world];
  let count = 0;
  const turn = () =>
    server.turn(count++ % 2 ? { say: zones.code, answer: zones.zone } : zones, "regular");
  while (count < world.size.messages) await turn();
  return { turn, conversation: conversationId("api", "regular", AGENT) };
}

/** Fills the lists with copies of one conversation. One in a thousand is with a person. */
export async function crowd(world) {
  const server = await world.get(served);
  await server.turn(world.nextTopic(), "original");
  const listed = async () =>
    (await server.call("GET", "/v1/conversations?customer=original")).items;
  const [item] = await eventually(async () => {
    const items = await listed();
    assert.equal(items.length, 1);
    return items;
  });
  for (let batch = 0; batch < world.size.conversations / ROWS_AT_ONCE; batch++) {
    const rows = Array.from({ length: ROWS_AT_ONCE }, (_, index) => {
      const number = batch * ROWS_AT_ONCE + index;
      const status = number % 1000 ? "ended" : "human";
      const at = new Date(Date.now() - 60_000 - ((number * 7_919_333) % 1e9));
      const copy = { ...item, id: `copy-${number}`, status };
      return { list: "conversations", agent: AGENT, key: `${index}`, tag: status, at, item: copy };
    });
    await seedRows(server, batch, rows);
  }
}

/** A case that times the server. `prepare` is not timed, and what it gives goes to `work`. */
export const onServer = (work, prepare) => async (world) => {
  const server = await world.get(served);
  const prepared = await prepare?.(world, server);
  return server.timed(() => work(server, world, prepared));
};

/** A `prepare` that sets up a part of the world. */
export const having = (part) => (world) => world.get(part);
