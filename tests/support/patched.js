// The built Worker with a few lines added, to cause what no request can.

import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "./server.js";

export const DIST = process.env.CAUCE_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));

/** The environment of a server whose bundle ends with `script`, which sees the bundle's names. */
export function patched(script) {
  const dist = temporaryFolder();
  cpSync(join(DIST, "edge"), join(dist, "edge"), { recursive: true });
  for (const part of ["media", "www"]) symlinkSync(join(DIST, part), join(dist, part));
  appendFileSync(join(dist, "edge/index.js"), script);
  return { CAUCE_DIST: dist };
}

/** That of a server whose clock is behind. Near alarms keep their distance; far ones are overdue. */
export function inThePast(milliseconds) {
  return patched(`
    const trueNow = Date.now;
    Date.now = () => trueNow() - ${milliseconds};
    const trueSetAlarm = setAlarm;
    setAlarm = (storage, time) =>
      trueSetAlarm(storage, time - Date.now() < 60_000 ? time + ${milliseconds} : Math.max(time, trueNow() + 2000));
  `);
}

export function atDate(date) {
  return inThePast(Date.now() - Date.parse(date));
}
