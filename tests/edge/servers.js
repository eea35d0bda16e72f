// Servers that last as long as a test, and what they hold on disk.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { startServer } from "../support/server.js";

/** Stops the server that is starting when the test ends. */
export async function during(context, starting) {
  const server = await starting;
  context.after(() => server.stop());
  return server;
}

/** Kills a server, and starts another on its data. */
export async function succeed(context, old, env) {
  await old.kill();
  return during(context, startServer({ data: old.data, key: old.key, env }));
}

/** How many objects of a kind have a row in that table. */
export function holding({ data }, kind, table) {
  const folder = join(data, "objects", kind);
  const hasRow = (name) => {
    const database = new DatabaseSync(join(folder, name), { readOnly: true });
    const first = (query) => database.prepare(query).get();
    const exists = first(`SELECT 1 FROM sqlite_master WHERE name = '${table}'`);
    const row = exists && first(`SELECT 1 FROM ${table}`);
    database.close();
    return row;
  };
  return readdirSync(folder).filter((name) => name.endsWith(".sqlite") && hasRow(name)).length;
}

export const customersOnDisk = (server) => holding(server, "Customer", "records");
