import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workerConfig } from "../../server/config.js";
import { startWorkerd } from "../../server/workerd.js";
import { eventually, temporaryFolder } from "../support/server.js";

const RINGS = 100;

const WORKER = `
  import { DurableObject } from "cloudflare:workers";
  import { rang, setAlarm } from "shim.js";
  export class Bell extends DurableObject {
    rings = 0;
    fetch(request) {
      if (request.method === "POST") setAlarm(this.ctx.storage, 1);
      return Response.json(this.rings);
    }
    alarm({ scheduledTime }) {
      rang.set(this.ctx.storage, scheduledTime);
      if (!scheduledTime) throw new Error("workerd no longer says when the alarm was set for");
      if (++this.rings < ${RINGS}) setAlarm(this.ctx.storage, scheduledTime);
    }
  }
  export default { fetch: (request, env) => env.BELLS.getByName("").fetch(request) };`;

test("work that is already due when an alarm ends gets another alarm", async (context) => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "objects"));
  writeFileSync(join(folder, "main.js"), WORKER);
  copyFileSync(new URL("../../server/worker/shim.js", import.meta.url), join(folder, "shim.js"));
  writeFileSync(join(folder, "recovery.js"), "export let abortIsolate, countTraps, setSuspect;");
  const module = (name) => `(name = "${name}", esModule = embed "/${name}")`;
  const worker = `
    modules = [${["main.js", "shim.js", "recovery.js"].map(module)}],
    bindings = [(name = "BELLS", durableObjectNamespace = "Bell")],
    durableObjectNamespaces = [(className = "Bell", uniqueKey = "Bell", enableSql = true)],
    durableObjectStorage = (localDisk = "objects")`;
  const disk = `(name = "objects", disk = (path = "objects", writable = true))`;
  writeFileSync(join(folder, "config.capnp"), workerConfig("127.0.0.1:0", worker, [disk]));
  const { child, port } = await startWorkerd(join(folder, "config.capnp"), folder);
  context.after(() => child.kill("SIGKILL"));

  const url = `http://127.0.0.1:${port}`;
  await fetch(url, { method: "POST" });
  await eventually(async () => assert.equal(await (await fetch(url)).json(), RINGS));
});
