// After a trap the WebAssembly instance is dead and its calls will never finish. The `worker`
// crate would end the isolate, which on plain workerd is the whole server. The build points it
// here instead: the calls in flight fail, and the next one gets a new instance.

import { __wbg_reset_state } from "cauce-edge";

export class Trap extends Error {}

/** Counts instances. What Rust built in an earlier one is gone. */
export let generation = 0;

let isDead = false;

/** @type {Set<(trap: Trap) => void>} */
const inFlight = new Set();

/** @type {string | undefined} The name of the work that is running right now. */
let suspect;

/** @type {Map<string, number>} */
const traps = new Map();

/** @param {string | undefined} name */
export function setSuspect(name) {
  suspect = name;
}

/** @param {string} name */
export function countTraps(name) {
  return traps.get(name) ?? 0;
}

/** Called by the `worker` crate, whose reason is left out since it may quote a customer's data. */
export function abortIsolate() {
  if (isDead) return;
  isDead = true;
  if (suspect) traps.set(suspect, countTraps(suspect) + 1);
  suspect = undefined;
  const trap = new Trap("the WebAssembly instance trapped");
  console.log(JSON.stringify({ time: new Date(), level: "error", event: "trap", at: trap.stack }));
  for (const reject of inFlight) reject(trap);
  inFlight.clear();
}

/**
 * @template T
 * @param {() => T | Promise<T>} call
 * @returns {Promise<T>}
 */
export function guarded(call) {
  if (isDead) {
    __wbg_reset_state();
    generation += 1;
    isDead = false;
  }
  return new Promise((resolve, reject) => {
    inFlight.add(reject);
    (async () => call())()
      .then(resolve, reject)
      .finally(() => inFlight.delete(reject));
  });
}
