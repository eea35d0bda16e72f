// Saves a small server's data for formats.test.js.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { atDate } from "../support/patched.js";
import { SERVER, temporaryFolder } from "../support/server.js";
import { listed, startProvider, startWorkspace, talk } from "./workspace.js";

const provider = await startProvider();
const server = await startWorkspace(provider, { env: atDate("2027-01-01T12:00:00Z") });
await talk(server, "waiting", "registrar titular");
await talk(server, "known", "registrar titular");
await server.say("isp", "known", "30000002", { id: "saved" });
const { ticket } = await talk(server, "escalated", "no tengo internet", "40400001");
const attachments = [{ mediaType: "text/plain", data: btoa("hola") }];
await server.call("POST", `/v1/tickets/${ticket}/replies`, { id: "1", attachments });
await listed(server, "/v1/conversations", 3);
await listed(server, "/v1/tickets");
const web = { format: 1, agent: "isp", burstMs: 30_000, service: { kind: "web" } };
await server.call("PUT", "/v1/channels/web", web);
const unread = { key: "v".repeat(32), body: { id: "1", text: "no tengo internet" } };
await server.request("POST", "/channels/main/web/messages", unread);
await Promise.all([server.stop(), provider.stop()]);

const backup = temporaryFolder();
const archive = join(import.meta.dirname, "fixtures", `${process.argv[2]}.tar.gz`);
execFileSync(process.execPath, [SERVER, "backup", backup, "--data", server.data]);
execFileSync("tar", ["-czf", archive, "-C", backup, "."]);
