// A whole agent in the plugin module, with this test as its host.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { instantiate } from "cauce/plugin";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const module = new WebAssembly.Module(read("dist/plugin/cauce.wasm"));
const paths = ["agents/isp.json", "flows/no-internet.json", "tools/get_customer.json"];
const files = Object.fromEntries(paths.map((path) => [path, String(read(`examples/isp/${path}`))]));
const now = Date.parse("2027-03-10T15:00:00Z");

test("effects overlap, and a response may come in chunks that split a letter", async () => {
  const call = await instantiate(module);
  const { agent } = call("loadAgent", { files, allowNet: "127.0.0.0/8" });
  const say = (id, text, state) =>
    call("startTurn", { agent, now, state, customer: { id }, input: { message: { text } } });

  const requests = ["11111111", "22222222"].map((dni) => {
    const [{ state, reply }] = say(dni, "no tengo internet").finished;
    assert.equal(reply.status, "waiting");
    const request = say(dni, dni, state).effects.find((effect) => effect.type === "request");
    assert.equal(request.url, `http://127.0.0.1:8790/customers/${dni}`);
    return request;
  });

  const invoices = [{ status: "overdue", amount: 1 }];
  const body = Buffer.from(JSON.stringify({ name: "Ñu", pay_link: "L", invoices }));
  const cut = body.indexOf("Ñ") + 1;
  for (const { id } of requests) {
    const event = { id, type: "chunk", status: 200 };
    assert.deepEqual(call("deliver", { now, event }, body.subarray(0, cut)).finished, []);
  }
  const finished = requests.toReversed().flatMap(({ id }) => {
    return call("deliver", { now, event: { id, type: "done" } }, body.subarray(cut)).finished;
  });
  assert.deepEqual(
    finished.map(({ customer, reply }) => [customer.memory.documento, reply.messages[0].text]),
    ["22222222", "11111111"].map((dni) => [
      dni,
      "Ñu, hay 1 factura(s) impaga(s) por $1,00. Podés pagar en L",
    ]),
  );
});

test("a bad request is an error, and the instance goes on", async () => {
  const call = await instantiate(module);
  assert.throws(() => call("chek", {}), { help: "did you mean `check`?" });
  assert.throws(() => call("render", { templat: "" }), /unknown field `templat`/);
  assert.throws(() => call("answer", { turn: 7 }), /not waiting for a tool/);
  assert.throws(() => call("loadAgent", { files: { "flows/a.json": "{" } }), /flows\/a\.json:1/);
  assert.equal(call("render", { template: "{{a | upper}}", data: { a: "ñ" } }), "Ñ");
});
