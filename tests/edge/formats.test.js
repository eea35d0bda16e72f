// Data that earlier versions saved must still open. When a stored format changes, keep the
// fixtures that are here and add one:  node tests/edge/save-fixture.js NAME

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { atDate } from "../support/patched.js";
import { eventually, startServer, temporaryFolder } from "../support/server.js";
import { talk, texts } from "./workspace.js";

const FIXTURES = join(import.meta.dirname, "fixtures");

for (const name of readdirSync(FIXTURES)) {
  test(`the server of ${name} goes on from where it was`, async (context) => {
    const data = temporaryFolder();
    execFileSync("tar", ["-xzf", join(FIXTURES, name), "-C", data]);
    const server = await startServer({ data, env: atDate("2027-01-01T12:30:00Z") });
    context.after(() => server.stop());
    const get = (path) => server.call("GET", path);

    assert.deepEqual(texts(await talk(server, "waiting", "30000001")), ["Anoté 30000001."]);
    assert.deepEqual(await get("/v1/channels/api/customers/known/memory"), { dni: "30000002" });
    assert.deepEqual(texts(await server.say("isp", "known", "again", { id: "saved" })), [
      "Anoté 30000002.",
    ]);
    assert.deepEqual(
      (await get("/v1/secrets")).items.map(({ id }) => id),
      ["BILLING"],
    );

    const [{ id, conversation, attached }] = (await get("/v1/tickets")).items;
    assert.equal(attached.dni, "40400001");
    const { transcript } = await get(`/v1/tickets/${id}`);
    assert.equal(transcript[1].trace.runs[0].flow, "account");
    const [file] = transcript[2].messages[0].files;
    assert.equal(
      (await server.request("GET", `/v1/conversations/${conversation}/files/${file.id}`)).text,
      "hola",
    );
    assert.equal((await talk(server, "escalated", "hola")).status, "human");

    await eventually(async () => {
      const key = "v".repeat(32);
      const { body } = await server.request("GET", "/channels/main/web/messages", { key });
      assert.deepEqual(
        body.items.map(({ from }) => from),
        ["customer", "bot"],
      );
    });
  });
}
