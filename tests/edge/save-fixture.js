// Saves a small server's data folder and its backup, for formats.test.js.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { atDate } from "../support/patched.js";
import { command, listed, slow, startProvider, startWorkspace, talk } from "./workspace.js";

const provider = await startProvider();
const env = { ...atDate("2027-01-01T12:00:00Z"), CAUCE_SECRET_KEY: "the key of the fixtures" };
const server = await startWorkspace(provider, { env });
await talk(server, "waiting", "registrar titular");
await talk(server, "known", "registrar titular");
await server.say("isp", "known", "30000002", { id: "saved" });
const { ticket } = await talk(server, "escalated", "no tengo internet", "40400001");
const attachments = [{ mediaType: "text/plain", data: btoa("hola") }];
await server.call("POST", `/v1/tickets/${ticket}/replies`, { id: "1", attachments });
await server.install(slow());
await server.say("slow", "holding", "no tengo internet, dni 55600001");
await listed(server, "/v1/conversations", 4);
await listed(server, "/v1/tickets");
const web = { format: 1, agent: "isp", burstMs: 30_000, service: { kind: "web" } };
await server.call("PUT", "/v1/channels/web", web);
const unread = { key: "v".repeat(32), body: { id: "1", text: "no tengo internet" } };
await server.request("POST", "/channels/main/web/messages", unread);

const name = join(import.meta.dirname, "fixtures", process.argv[2]);
rmSync(`${name}.backup.gz`, { force: true });
const backup = await command(server, "backup", `${name}.backup.gz`);
await Promise.all([server.stop(), provider.stop()]);
assert.equal(backup.code, 0, backup.output);
const kept = ["--exclude=*-shm", "objects", "keys.json"];
execFileSync("tar", ["-czf", `${name}.tar.gz`, "-C", server.data, ...kept]);
