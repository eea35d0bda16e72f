// The editor's types of the API. Run this file to write them again, after building the Worker.

import { writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";
import { startServer } from "../support/server.js";

export const TYPES = new URL("../../www/src/api/schema.d.ts", import.meta.url);

export async function typesOf(document) {
  const types = astToString(await openapiTS(document, { defaultNonNullable: false }));
  return `// Written by tests/api/schema.js from the server's OpenAPI document.\n\n${types}`;
}

if (import.meta.filename === process.argv[1]) {
  const server = await startServer();
  const document = await server.call("GET", "/v1/openapi.json").finally(() => server.stop());
  writeFileSync(TYPES, await typesOf(document));
}
