// The scenarios of MCP's conformance suite that apply to a server with only tools of its own.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startServer } from "../support/server.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const server = await startServer();

// The suite cannot send a key.
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${server.key}` };
  const forwarded = request(
    server.url + incoming.url,
    { method: incoming.method, headers },
    (response) => response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
  );
  incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
after(() => Promise.all([server.stop(), proxy.close().closeAllConnections()]));

const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list"],
  "2026-07-28": [
    "tools-list",
    "http-header-validation",
    "dns-rebinding-protection",
    "server-stateless",
    "caching",
  ],
};

for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`${scenario} at ${version}`, () =>
      promisify(execFile)(process.execPath, [
        path("../../node_modules/.bin/conformance"),
        "server",
        `--url=http://127.0.0.1:${proxy.address().port}/mcp`,
        `--spec-version=${version}`,
        `--scenario=${scenario}`,
        `--expected-failures=${path("inapplicable.yaml")}`,
        "--timeout=120000",
      ]));
  }
}
