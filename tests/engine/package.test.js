// The npm package, as a program uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, compile, parse, render, simulate, stringify } from "cauce";

const text = readFileSync(new URL("../cases/no-internet.flow.json", import.meta.url), "utf8");
const flow = JSON.parse(text);
const settings = { locale: "es-AR", timeZone: "America/Argentina/Buenos_Aires" };
const owing = (name) => ({ name, pay_link: "L", invoices: [{ status: "overdue", amount: 1 }] });
const texts = (turn) => turn.messages.map((message) => message.text);

test("a file may be an object or its text", () => {
  const codes = (file) => check(file).problems.map(({ code }) => code);
  assert.deepEqual(codes(flow), ["unverified_customer"]);
  assert.deepEqual(codes(`\ufeff${text}`), codes(flow));
  const scenario = { turns: [{ say: "hola" }] };
  assert.deepEqual(simulate(flow, scenario), simulate(text, JSON.stringify(scenario)));
});

test("an error says which file, where, and what was meant", () => {
  assert.throws(() => check(text.replace("saveAs", "saveAt")), {
    name: "CauceError",
    message: "unknown field `saveAt`",
    help: "did you mean `saveAs`?",
    file: "flow",
    line: 23,
  });
  assert.throws(() => simulate(flow, { turns: [{ sai: "x" }] }), { file: "scenario" });
  assert.throws(() => render("a {{b | mony}}"), { help: "did you mean `money`?", column: 9 });
  assert.throws(() => render("a", {}, { timeZone: "Mars" }), /unknown time zone `Mars`/);
});

test("long numbers keep every digit, both ways", () => {
  const id = 2850590940090418135201n;
  assert.equal(render("{{id | plus:1}}", { id }), "2850590940090418135202");
  const exact = `{"a":${id},"b":0.12345678901234567891,"c":1.5,"d":"${id}"}`;
  assert.equal(stringify(parse(exact)), exact);
  const mocks = { get_customer: [{ body: { id } }] };
  const { variables } = simulate(flow, { mocks, turns: [{ say: "dni 36647595" }] });
  assert.equal(variables.customer.id, id);
});

test("a compiled flow takes turns, with its state as text between them", async () => {
  const compiled = compile(flow, settings);
  const first = await compiled.turn({ text: "no tengo internet" });
  assert.equal(first.status, "waiting");
  const json = JSON.stringify(owing("Ñandú 🙂"));
  for (const body of [JSON.parse(json), json, Buffer.from(json)]) {
    const second = await compiled.turn({ state: first.state, text: "36647595" }, (call) => {
      assert.deepEqual(call, { tool: "get_customer", params: { dni: "36647595" } });
      return { status: 200, body };
    });
    assert.match(texts(second)[0], /^Ñandú 🙂, hay 1 factura/);
    assert.deepEqual([second.state, second.remembered], [undefined, { documento: "36647595" }]);
  }
});

test("turns overlap, and each keeps its own customer", async () => {
  const compiled = compile(flow, settings);
  const answers = [];
  const ask = (dni) =>
    compiled.turn({ text: `dni ${dni}` }, ({ params }) => {
      const response = { status: 200, body: owing(params.dni) };
      return new Promise((resolve) => answers.unshift(() => resolve(response)));
    });
  const turns = ["11111111", "22222222", "33333333"].map(ask);
  for (const answer of answers) answer();
  const names = (await Promise.all(turns)).map((turn) => texts(turn)[0].split(",")[0]);
  assert.deepEqual(names, ["11111111", "22222222", "33333333"]);
});

test("no response takes `error`, and a throw is the caller's", async () => {
  const compiled = compile(flow, settings);
  assert.equal((await compiled.turn({ text: "dni 36647595" }, () => {})).reason, "api_error");
  const broken = compiled.turn({ text: "dni 36647595" }, () => Promise.reject(new Error("mine")));
  await assert.rejects(broken, /mine/);
});

test("silence takes its turn at the deadline, and an expired run starts anew", async () => {
  const compiled = compile(flow, settings);
  const upToDate = () => ({ status: 200, body: { invoices: [] } });
  const { state, deadline } = await compiled.turn({ text: "dni 36647595" }, upToDate);
  assert.equal((await compiled.turn({ state })).status, "waiting");
  assert.equal((await compiled.turn({ state, now: new Date(deadline) })).status, "escalated");

  const asked = await compiled.turn({ text: "hola" });
  const late = await compiled.turn({
    state: asked.state,
    text: "?",
    now: new Date(asked.deadline),
  });
  assert.equal(late.steps[0].node, "start");
});

test("a state of format 1 still opens, and a foreign one is refused", async () => {
  const compiled = compile(flow, settings);
  const state = `[1,{"frames":[{"flow":"no-internet","node":"ask_lights","values":{"documento":["36647595","message"]},"history":[{"read":{"name":"documento","node":"lookup"}}]}],"turns":1,"waiting":{"until":600000}}]`;
  const turn = await compiled.turn({ state, text: "roja", now: new Date(0) });
  assert.deepEqual(turn.attached, { documento: "36647595" });
  await assert.rejects(compiled.turn({ state: "{}", text: "x" }), /the state is not one/);
  await assert.rejects(compile({ ...flow, id: "b" }).turn({ state, text: "x" }), /`no-internet`/);
});
