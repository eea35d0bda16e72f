import load, { type InitInput } from "#engine";
import { start } from "./engine.js";

export * from "./index.js";

let loading: Promise<void> | undefined;

/** Fetches the engine. A page awaits this once; in Node and in a Worker it is loaded already. */
export function init(module?: InitInput): Promise<void> {
  loading ??= load(module && { module_or_path: module }).then(start, (error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
