import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { workerConfig } from "../../server/config.js";
import { startWorkerd } from "../../server/workerd.js";
import { eventually, temporaryFolder } from "../support/server.js";

const [RINGS, KILLS] = [100, 8];

// Once started it rings for ever. Asking how often must not wake it, which would set its alarm again.
const WORKER = `
  import { DurableObject } from "cloudflare:workers";
  import { rang, setAlarm } from "shim.js";
  let rings = 0;
  export class Bell extends DurableObject {
    fetch() {
      setAlarm(this.ctx.storage, 1);
      return new Response();
    }
    alarm({ scheduledTime }) {
      rang.set(this.ctx.storage, scheduledTime);
      if (!scheduledTime) throw new Error("workerd no longer says when the alarm was set for");
      rings += 1;
      setAlarm(this.ctx.storage, scheduledTime);
    }
  }
  export default {
    fetch: (request, env) =>
      request.method === "POST" ? env.BELLS.getByName("").fetch(request) : Response.json(rings),
  };`;

test("an alarm that is set while one rings is never lost, even to kill -9", async (context) => {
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

  for (let kills = 0; kills <= KILLS; kills++) {
    const { child, port, exited } = await startWorkerd(join(folder, "config.capnp"), folder);
    context.after(() => child.kill("SIGKILL"));
    const url = `http://127.0.0.1:${port}`;
    if (kills === 0) await fetch(url, { method: "POST" });
    const wanted = kills === 0 ? RINGS : 2;
    await eventually(async () => assert.ok((await (await fetch(url)).json()) >= wanted));
    child.kill("SIGKILL");
    await exited;
  }
});
