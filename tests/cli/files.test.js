// The commands that work on files: init, check, render, simulate and test.

import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";

const FLOW = "flows/no-internet.json";

test("the example has no errors, and its tests pass", (t) => {
  const { cauce } = workspace(t);
  assert.equal(cauce("check").status, 0);
  const { passed, failed } = JSON.parse(cauce("test", "--json").stdout);
  assert.deepEqual([passed > 5, failed], [true, 0]);
});

test("a starter works as created, and init overwrites nothing", (t) => {
  const { cauce, read } = workspace(t);
  for (const locale of ["en-US", "es-MX"]) {
    assert.equal(cauce("init", locale, "--locale", locale).status, 0);
    assert.match(cauce("check", locale).stdout, /No problems in 1 flow/);
    assert.match(cauce("test", locale).stdout, /1 passed, 0 failed/);
    assert.equal(JSON.parse(read(`${locale}/agents/support.json`)).locale, locale);
  }
  assert.match(cauce("init", "es-MX").stderr, /already exists; nothing was written/);
});

test("an error shows the file, the line, the span and a suggestion, with no colour in a pipe", (t) => {
  const { cauce, edit } = workspace(t);
  edit(FLOW, '"saveAs"', '"saveAt"');
  const { status, stderr } = cauce("check", FLOW);
  assert.equal(status, 1);
  assert.match(stderr, /^error: unknown field `saveAt`\n.*no-internet\.json:25:7\n/);
  assert.match(stderr, /\| +\^{8}\n[^]*help: did you mean `saveAs`\?/);
});

test("check knows the workspace around a flow", (t) => {
  const { cauce, edit, read, write } = workspace(t);
  edit(FLOW, "get_customer", "get_custmer");
  const { status, stdout } = cauce("check", FLOW, "--json");
  const [{ code, node, help }] = JSON.parse(stdout).problems;
  assert.deepEqual([status, code, node], [1, "unknown_tool", "lookup"]);
  assert.equal(help, "did you mean `get_customer`?");
  write("alone.json", read(FLOW));
  assert.equal(cauce("check", "alone.json").status, 0);
});

test("a failing test says what differs", (t) => {
  const { cauce, edit } = workspace(t);
  edit(FLOW, '"api_error"', '"down"');
  const { status, stdout } = cauce("test");
  assert.equal(status, 1);
  assert.match(stdout, /reason in turn 1\n +expected "api_error"\n +but got +"down"/);
});

test("simulate shows the conversation, in the agent's locale", (t) => {
  const { cauce, write } = workspace(t);
  const body = { name: "Ana", pay_link: "L", invoices: [{ status: "overdue", amount: 1500.5 }] };
  const scenario = { mocks: { get_customer: [{ body }] }, turns: [{ say: "dni 36647595" }] };
  write("scenario.json", JSON.stringify(scenario));
  const { stdout } = cauce("simulate", FLOW, "scenario.json");
  assert.match(stdout, /ask:obtained \(message\) → lookup:ok \(200\)[^]*\$1\.500,50[^]*\[ended\]/);
});

test("files read the same with a mark, Windows line ends or UTF-16", (t) => {
  const { cauce, read, write } = workspace(t);
  const [clean, text] = [cauce("test").stdout, `\ufeff${read(FLOW).replaceAll("\n", "\r\n")}`];
  for (const encoding of ["utf8", "utf16le"]) {
    write(FLOW, Buffer.from(text, encoding));
    assert.equal(cauce("test").stdout, clean);
  }
  write(FLOW, Buffer.from(text.slice(1), "latin1"));
  assert.match(cauce("test").stderr, /no-internet\.json: it is not UTF-8 text/);
});

test("the files that Windows leaves in a folder are not knowledge", (t) => {
  const { cauce, write } = workspace(t);
  write("knowledge/Thumbs.db", Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0, 0, 1]));
  assert.equal(cauce("chat").status, 0);
});

test("it exits with 1 for a file at fault, and 2 for wrong usage", (t) => {
  const { cauce, write } = workspace(t);
  write("list.json", "[1]");
  const statuses = [
    ["render", "--data", "list.json", "{{a}}"],
    ["check", "nowhere.json"],
    ["render", "{{a | mony}}"],
    ["render", "--locale", "xx", "a"],
    ["simulate", FLOW],
  ].map((args) => cauce(...args).status);
  assert.deepEqual(statuses, [1, 1, 1, 2, 2]);
  assert.match(cauce("completions", "bash").stdout, /simulate/);
});

test("with --json, a file that cannot be read is a problem too", (t) => {
  const { cauce, edit, write } = workspace(t);
  function refusal(...args) {
    const { status, stdout, stderr } = cauce(...args, "--json");
    const [problem, ...others] = JSON.parse(stdout).problems;
    assert.deepEqual([status, others, problem.severity], [1, [], "error"]);
    assert.deepEqual([problem.code, stderr.includes(problem.file)], ["unreadable", true]);
    return problem;
  }
  assert.equal(refusal("check", "absent.json").file, "absent.json");
  write("latin.json", Buffer.from('{"name": "Año"}', "latin1"));
  assert.match(refusal("explore", "latin.json").message, /save it as UTF-8/);

  edit(FLOW, '"saveAs"', '"saveAt"');
  for (const args of [["check", FLOW], ["check"], ["test"]]) {
    const { file, help, location } = refusal(...args);
    assert.deepEqual([file.endsWith(FLOW), location.line > 1], [true, true]);
    assert.match(help, /saveAs/);
  }
});

test("a simulated turn gives the variables that it changed, and no others", (t) => {
  const { cauce, write } = workspace(t);
  const ask = (variable, obtained) => ({ type: "collect", variable, prompt: "?", obtained });
  const nodes = {
    start: { type: "start", next: "name" },
    name: ask("name", "city"),
    city: ask("city", "forget"),
    forget: { type: "set", clear: ["name"], next: "end" },
    end: { type: "end" },
  };
  const variables = { name: { type: "text" }, city: { type: "text" } };
  write("flow.json", JSON.stringify({ format: 1, id: "a", variables, nodes }));
  write("said.json", JSON.stringify({ turns: ["hola", "Ana", "Salta"].map((say) => ({ say })) }));
  const { turns } = JSON.parse(cauce("simulate", "flow.json", "said.json", "--json").stdout);
  assert.deepEqual(
    turns.map(({ changed }) => changed),
    [{}, { name: "Ana" }, { city: "Salta", name: null }],
  );
});

test("an expected text may have its accents apart from their letters, but not lack them", (t) => {
  const { cauce, write } = workspace(t);
  const nodes = {
    start: { type: "start", next: "say" },
    say: { type: "reply", template: "Ya está, señor." },
  };
  write("flow.json", JSON.stringify({ format: 1, id: "a", nodes }));
  function statusExpecting(text) {
    write("said.json", JSON.stringify({ turns: [{ say: "hola", expect: { messages: [text] } }] }));
    return cauce("simulate", "flow.json", "said.json").status;
  }
  assert.equal(statusExpecting("Ya está, señor.".normalize("NFD")), 0);
  assert.equal(statusExpecting("Ya esta, señor."), 1);
});
