// Writes the API's TypeScript types, from the built Worker's own OpenAPI document.

import { mkdirSync, writeFileSync } from "node:fs";
import openapi, { astToString } from "openapi-typescript";
import { startServer } from "../tests/support/server.js";

const server = await startServer();
const document = await server.call("GET", "/v1/openapi.json").finally(() => server.stop());
const types = astToString(
  await openapi(document, { defaultNonNullable: false, emptyObjectsUnknown: true }),
);
mkdirSync(new URL("../dist/api/", import.meta.url), { recursive: true });
writeFileSync(new URL("../dist/api/schema.d.ts", import.meta.url), types);
