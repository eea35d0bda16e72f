// Rust's futures are polled in microtasks. workerd's own `queueMicrotask` wraps each one in native
// code, so the build puts this in its place.

const now = Promise.resolve();

/** @param {() => void} task */
export function queueMicrotask(task) {
  now.then(task);
}
