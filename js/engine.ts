/** The module that the package's main entry loads: flows and templates, with no agent. */

import { Engine } from "#engine";
import { caller, CauceError } from "./exchange.js";

let engine: Engine | undefined;

/** For each entry point to call, once it has loaded the module. */
export function start(): void {
  engine ??= new Engine();
}

export const call = caller((request, nameLength, jsonLength) => {
  if (!engine) throw new CauceError({ message: "the engine is not loaded: `await init()` first" });
  return engine.exchange(request, nameLength, jsonLength);
});
