// Each stated limit of a file, passed by a little and by a lot, with memory and time capped.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../support/server.js";

const BINARY = join(import.meta.dirname, "../../dist/bin/cauce");
// Processor time, so that a busy machine does not matter.
const CAPPED = 'ulimit -v 524288 && ulimit -t 10 && exec "$@"';
const cwd = temporaryFolder();

function run(args, file) {
  writeFileSync(join(cwd, "file.json"), typeof file === "string" ? file : JSON.stringify(file));
  const options = { cwd, encoding: "utf8", maxBuffer: 1 << 26 };
  return spawnSync("sh", ["-c", CAPPED, "sh", BINARY, ...args], options);
}

const check = (file) => run(["check", "file.json"], file);
const render = (template, data = {}) => run(["render", "--data", "file.json", template], data);

const list = (count, make = (index) => index) => Array.from({ length: count }, (_, at) => make(at));
const named = (count, value) => Object.fromEntries(list(count, (index) => [`n${index}`, value]));
const flow = (more) => ({ format: 1, id: "file", when: "siempre", nodes: {}, ...more });
const replace = (pattern, text, by = "x") =>
  render(`{{a | replace:${pattern}:${by}}}`, { a: text });

function question(count) {
  const options = list(count, (index) => ({ label: `${index}`, value: `${index}` }));
  const ask = { type: "collect", variable: "a", prompt: "¿Cuál?", options };
  return flow({ variables: { a: { type: "text" } }, nodes: { ask } });
}

/** What passes each limit `times` over, and what the refusal must say. */
const LIMITS = {
  "a flow's size": [
    (times) => check(flow({ when: "a".repeat(1_500_001 * times) })),
    /1500000 bytes/,
  ],
  nodes: [(times) => check(flow({ nodes: named(5001 * times, { type: "end" }) })), /5000 nodes/],
  variables: [
    (times) => check(flow({ variables: named(1001 * times, { type: "text" }) })),
    /1000 variables/,
  ],
  options: [(times) => check(question(1001 * times)), /1000 options/],
  "nesting in a flow": [(times) => check("[".repeat(101 * times ** 4)), /100 levels/],
  "nesting in data": [(times) => render("{{a}}", '{"a":'.repeat(101 * times ** 4)), /100 levels/],
  "a rendered text": [
    (times) => render("{{a}}", { a: "a".repeat(262_145 * times) }),
    /262144 bytes/,
  ],
  "a text that multiplies": [
    (times) =>
      render('{{a | each:"{{b}}" | join}}', { a: list(300 * times), b: "b".repeat(1e3 * times) }),
    /262144 bytes/,
  ],
  "a template's work": [
    (times) => render('{{a | each:"{{a | sum}}" | count}}', { a: list(2500 * times) }),
    /too much work/,
  ],
  digits: [(times) => render("{{a | times:a}}", { a: "9".repeat(15 * times) }), /28 digits/],
  "a pattern's length": [(times) => replace("a".repeat(4097 * times), "a"), /4096/],
  "a pattern's nesting": [
    (times) => replace(`${"(".repeat(33 * times)}a${")".repeat(33 * times)}`, "a"),
    /32/,
  ],
  "a pattern's work": [
    (times) => replace("^(a+)+\\1$", `${"a".repeat(40 * times)}!`),
    /too much work/,
  ],
  "a pattern's choices": [
    (times) => replace("^(?=a)(?:(a)b?)*c", "a".repeat(500_001 * times)),
    /too much work/,
  ],
  "what a replacement gives": [
    (times) => replace("a", "a".repeat(1e4 * times), "$'"),
    /262144 bytes/,
  ],
};

for (const [name, [pass, cause]] of Object.entries(LIMITS)) {
  test(`the limit on ${name}`, () => {
    for (const times of [1, 10]) {
      const { status, signal, stdout, stderr } = pass(times);
      const output = stdout + stderr;
      assert.deepEqual([status, signal], [1, null], output.slice(0, 500));
      assert.match(output, cause);
      assert.ok(output.length < 10_000, `the refusal has ${output.length} characters`);
    }
  });
}
