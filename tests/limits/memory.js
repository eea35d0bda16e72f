import { readFileSync } from "node:fs";

/** The MiB that a process and all it started have resident, or had at most (`VmHWM`). Linux only. */
export function memory(pid, field = "VmRSS") {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const children = read(`task/${pid}/children`).split(" ").filter(Boolean);
  const own = new RegExp(`${field}:\\s*(\\d+)`).exec(read("status"))[1] / 1024;
  return Math.round(children.reduce((sum, child) => sum + memory(child, field), own));
}
