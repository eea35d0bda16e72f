// Hands rows straight to the list objects: 100,000 customers would take many minutes.

import assert from "node:assert/strict";
import { patched } from "../../tests/support/patched.js";

export const LIST_OBJECTS = 8;

/** The environment of a server that takes `seedRows`. */
export const seedable = () =>
  patched(`
    const serveApi = index_default.fetch;
    index_default.fetch = async (request, env) => {
      const [, shard] = request.url.split("/?seed=");
      if (!shard) return serveApi(request, env);
      return new Response(await callObject(env, "LISTS", "main/" + shard, await request.bytes()));
    };`);

/** Reports rows as those of the customer with that number. */
export async function seedRows(server, number, rows) {
  const report = { customer: { channel: "api", customer: `seeded-${number}` }, rows };
  const body = `cauce_edge::list::report::Report\n${JSON.stringify(report)}`;
  const { text } = await server.request("POST", `/?seed=${number % LIST_OBJECTS}`, { body });
  assert.equal(text, "null+");
}
