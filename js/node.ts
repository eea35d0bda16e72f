import { readFileSync } from "node:fs";
import { initSync } from "#engine";
import { start } from "./engine.js";

export * from "./browser.js";

initSync({ module: readFileSync(new URL("../web/cauce_bg.wasm", import.meta.url)) });
start();
