// Finding a customer's conversations and tickets by what staff type.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually } from "../support/server.js";
import { exchange, startWorkspace } from "./workspace.js";

const workspace = await startWorkspace();
const { server } = workspace;
after(workspace.stop);

await exchange(await workspace.connect(WhatsApp, "whatsapp"), 1, "no tengo internet");
const identity = { name: "María José Muñoz", email: "mj@example.com" };
await server.say("isp", "c-1029", "no tengo internet", { identity });
await server.say("isp", "c-1029", "40400001");
await server.say("isp", "c-10", "cambiar de plan");

async function found(list, text) {
  const items = await workspace.everything(list, `search=${encodeURIComponent(text)}`);
  return items.map(({ customer }) => customer);
}

test("a whole id, a number however it is written, or some words find a customer", () =>
  eventually(async () => {
    for (const [text, customers] of [
      ["c-10", ["c-10"]],
      ["102", ["c-1029"]],
      [" munoz MARIA ", ["c-1029"]],
      ["mj@example", ["c-1029"]],
      ["cuál", ["c-10"]],
      ["+54 11 5555-0001", ["AR.1"]],
      ["5491155550001", ["AR.1"]],
      ["(11) 5555-0001", ["AR.1"]],
      ["maría pérez", []],
      ["identity", []],
      ["", ["c-10", "c-1029", "AR.1"]],
    ]) {
      assert.deepEqual(await found("/v1/conversations", text), customers, text);
    }
    assert.deepEqual(await found("/v1/tickets", "josé"), ["c-1029"]);
    assert.deepEqual(await found("/v1/tickets", "5491155550001"), []);
  }));
