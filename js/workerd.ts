import { initSync } from "#engine";
// @ts-expect-error A Worker imports WebAssembly as a compiled module.
import module from "../web/cauce_bg.wasm";
import { start } from "./engine.js";

export * from "./browser.js";

initSync({ module });
start();
