// Databases as the first format saved them. A change to the tables is a new migration, never a new dump.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { DatabaseSync } from "node:sqlite";
import { startMock, startServer, temporaryFolder } from "../support/server.js";
import { PASSWORD, assertRefused, client, texts } from "./support.js";

const EDITOR_KEY = "cauce_main_bffaf309589e966d681b8f68706433e376846337cad254b7d374228a6153042b";
// workerd names each file by a hash of its object's name.
const FILES = {
  directory: "2b4144dda93fd46c2864a4eda6a09b2dcba24a3c24bd83e70aaf4a00175ae89c.sqlite",
  workspace: "6c31a927feba2877b4aceb91f3e08c316860baa1a2084230e920236b6d37e73c.sqlite",
};

const data = temporaryFolder();
mkdirSync(`${data}/objects/Workspace`, { recursive: true });
function execute(object, sql) {
  const database = new DatabaseSync(`${data}/objects/Workspace/${FILES[object]}`);
  database.exec(sql);
  database.close();
}
for (const object of Object.keys(FILES)) {
  execute(object, readFileSync(new URL(`fixtures/${object}-1.sql`, import.meta.url), "utf8"));
}

const server = await startServer({
  data,
  env: { CAUCE_SECRET_KEY: "the key of the saved fixtures" },
});
const api = await startMock(() => ({}));
// Its last test leaves data that this version cannot open, so there is nothing to replay.
after(() => Promise.all([server.kill(), api.stop()]));

test("its people sign in, and their keys and shares hold", async () => {
  const body = { email: "owner@example.com", password: PASSWORD };
  assert.equal(
    (await client(server, {}).call("POST", "/v1/session", body)).workspaces[0].role,
    "owner",
  );
  const { items } = await client(server, { key: EDITOR_KEY }).call("GET", "/v1/agents");
  assert.partialDeepStrictEqual(items, [{ id: "shop", access: "read" }]);
});

test("every kind of file is listed", async () => {
  for (const kind of [
    "flows",
    "tools",
    "skills",
    "knowledge",
    "datasets",
    "channels",
    "tests",
    "secrets",
  ]) {
    assert.equal((await server.call("GET", `/v1/${kind}`)).items.length, 1, kind);
  }
  assert.equal((await server.call("GET", "/v1/settings")).retentionDays, 90);
});

test("its published flow is served, and its versions go on", async () => {
  assert.deepEqual(texts(await server.say("shop", "ana", "quiero pagar")), ["dos"]);
  assert.equal((await server.call("POST", "/v1/flows/pay/publish")).version, 3);
});

test("its dataset is searched and its secret opens", async () => {
  const { body } = await server.call("POST", "/v1/tools/coverage/try", { params: { cp: "0042" } });
  assert.deepEqual(body, [{ cp: "0042", ciudad: "Junín" }]);
  await server.call("PUT", "/v1/tools/billing", {
    kind: "http",
    url: `${api.url}/?key={{secrets.BILLING}}`,
  });
  await server.call("POST", "/v1/tools/billing/try");
  assert.equal(api.requests[0].url, "/?key=sk-fixture");
});

test("data from a newer version is refused rather than misread", async () => {
  await server.kill();
  execute("workspace", "INSERT INTO migrations DEFAULT VALUES");
  await server.restart();
  assertRefused(await server.request("GET", "/v1/flows"), 503, /newer version/);
});
