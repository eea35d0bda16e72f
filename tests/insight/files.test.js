// The commands and the package, with no server.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as engine from "cauce";
import { workspace } from "../support/cli.js";

const FLOW = "flows/no-internet.json";
const TYPEBOT = readFileSync(new URL("../cases/typebot.json", import.meta.url), "utf8");

test("explored scenarios are tests that take every output and notice a change", (t) => {
  const { cauce, edit, read } = workspace(t);
  assert.match(cauce("explore", FLOW, "-o", "tests/all.json").stdout, /taking 11 of 11 outputs/);
  const { failed, coverage } = JSON.parse(cauce("test", "--json").stdout);
  assert.deepEqual([failed, coverage["no-internet"]], [0, { taken: 11, total: 11, untaken: [] }]);

  edit(FLOW, "Podés pagar", "Pagá <ya> & listo");
  assert.equal(cauce("test", "--junit", "report.xml").status, 1);
  assert.match(read("report.xml"), /<failure message="messages">[^<]*Pagá &lt;ya&gt; &amp; listo/);
});

test("the command and the package explore alike, even a flow with errors", (t) => {
  const { cauce, write, read } = workspace(t);
  const text = read(FLOW).replace('"next": "technician"', '"next": "gone"');
  write("alone/flow.json", text);
  const { status, stdout } = cauce("explore", "alone/flow.json", "--json");
  const found = engine.explore(text);
  assert.deepEqual([status, JSON.parse(stdout)], [0, found]);
  assert.deepEqual(engine.test(text, found.scenarios).coverage.untaken, []);
});

test("the package replays recordings in batches", (t) => {
  const flow = workspace(t).read(FLOW);
  const scenario = { turns: [{ reading: {} }] };
  const line = JSON.stringify({
    id: "a",
    scenario,
    outcomes: engine.simulate(flow, scenario).turns,
  });
  const reports = [...engine.replay(flow.replace("pasás", "das"), Array(600).fill(line))];
  assert.deepEqual(
    reports.map(({ runs, changed }) => [runs, changed]),
    [
      [500, 500],
      [600, 600],
    ],
  );
});

test("check warns about paths, confused examples and rings of transitions", (t) => {
  const { cauce, edit, read, write } = workspace(t);
  edit(FLOW, /"allow".*\n/, "");
  edit(FLOW, '"no tengo internet"', '"no tengo internet", "quiero el link para pagar la factura"');
  const trigger = { type: "variable", name: "x", equals: "1" };
  const agent = {
    ...JSON.parse(read("agents/isp.json")),
    voice: { variables: { x: { type: "text" } } },
    subagents: [{ id: "other", name: "Otro", prompt: "Hola" }],
    transitions: [
      { id: "there", from: "main", to: "other", trigger },
      { id: "back", from: "other", to: "main", trigger },
    ],
  };
  write("agents/isp.json", JSON.stringify(agent));
  const { status, stdout, stderr } = cauce("check", "--json");
  assert.equal(status, 0, stderr);
  const { problems, worstCase } = JSON.parse(stdout);
  assert.deepEqual(
    [...new Set(problems.map(({ code }) => code))],
    ["unverified_customer", "confused_flows", "transition_ring"],
  );
  assert.partialDeepStrictEqual(problems.at(-1), {
    transitions: ["there", "back"],
    example: { variables: { x: "1" } },
  });
  assert.match(
    cauce("check").stdout,
    /`main` → `other` → `main`[^]*for example: a call in which x is "1"/,
  );
  assert.deepEqual(worstCase["payment-link"], { turns: 1, messages: 1, modelCalls: 1 });
  assert.match(cauce("check", FLOW).stdout, /for example: no tengo internet → 30111222/);
});

test("a Typebot export becomes a flow and its tools, and overwrites nothing", (t) => {
  const { cauce, write } = workspace(t);
  write("bot.json", `\ufeff${TYPEBOT}`);
  assert.match(cauce("import", "bot.json").stdout, /not converted Google Sheets in "Opinión"/);
  assert.equal(cauce("check", "flows/atencion-al-cliente.json").status, 0);
  assert.match(cauce("import", "bot.json").stderr, /exists already/);
  assert.match(cauce("import", FLOW).stderr, /not a Typebot export/);
});
