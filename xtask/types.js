// Writes the TypeScript types of a JSON Schema:  node xtask/types.js SCHEMA OUTPUT

import { readFileSync, writeFileSync } from "node:fs";
import openapi, { astToString } from "openapi-typescript";

const [input = "", output = ""] = process.argv.slice(2);
const text = readFileSync(input, "utf8").replaceAll("#/$defs/", "#/components/schemas/");
const { $defs, ...root } = JSON.parse(text);
const schemas = { ...$defs, [root.title]: root };
const document = { openapi: "3.1.0", info: { title: "", version: "" }, components: { schemas } };
const options = { rootTypes: true, rootTypesNoSchemaPrefix: true, defaultNonNullable: false };
writeFileSync(output, astToString(await openapi(document, options)));
