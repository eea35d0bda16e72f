// Finding a customer's conversations and tickets by what staff type.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { seedable, seedRows } from "../../benches/edge/lists.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually, startServer } from "../support/server.js";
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

test("a search that reads the lists a part at a time skips and repeats nothing", async (t) => {
  const seeded = await startServer({ env: seedable() });
  t.after(() => seeded.kill());
  const conversation = (minute) => {
    const item = { customer: String(minute), preview: minute % 100 === 7 ? "aguja" : "paja" };
    const at = new Date(minute * 60_000);
    return { list: "conversations", agent: `a${minute}`, key: "", tag: "ended", at, item };
  };
  const minutes = Array.from({ length: 1400 }, (_, minute) => minute);
  // One list has all that is recent, and more than it reads at once. Another has the oldest.
  await seedRows(seeded, 0, minutes.slice(200).map(conversation));
  await seedRows(seeded, 1, minutes.slice(0, 200).map(conversation));
  const pages = [];
  for (let after = ""; after !== null;) {
    const page = await seeded.call("GET", `/v1/conversations?search=aguja&after=${after}`);
    pages.push(page.items.map(({ customer }) => Number(customer)));
    after = page.next;
  }
  assert.equal(pages.length, 3);
  assert.deepEqual(pages.flat(), minutes.filter((minute) => minute % 100 === 7).reverse());
});
