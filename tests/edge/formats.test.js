// Data that earlier versions saved must still open. When a stored format changes, keep the
// fixtures that are here and add two:  node tests/edge/save-fixture.js NAME

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { atDate } from "../support/patched.js";
import { eventually, startServer, temporaryFolder } from "../support/server.js";
import { command, talk, texts } from "./workspace.js";

const FIXTURES = join(import.meta.dirname, "fixtures");

for (const name of readdirSync(FIXTURES)) {
  test(`the server of ${name} goes on from where it was`, async (context) => {
    const [file, data] = [join(FIXTURES, name), temporaryFolder()];
    const isBackup = name.endsWith(".backup.gz");
    if (!isBackup) execFileSync("tar", ["-xzf", file, "-C", data]);
    const env = { ...atDate("2027-01-01T12:30:00Z"), CAUCE_SECRET_KEY: "the key of the fixtures" };
    const server = await startServer({ data, env });
    context.after(() => server.stop());
    if (isBackup) assert.match((await command(server, "restore", file)).output, /^Restored/);
    const get = (path) => server.call("GET", path);

    assert.deepEqual(texts(await talk(server, "waiting", "30000001")), ["Anoté 30000001."]);
    await server.say("slow", "holding", "ana@example.com");
    assert.deepEqual(texts(await server.say("slow", "holding", "sí")), ["Cuenta 55600001, xxx."]);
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
    const [sent] = transcript[2].messages[0].files;
    assert.equal(
      (await server.request("GET", `/v1/conversations/${conversation}/files/${sent.id}`)).text,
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
