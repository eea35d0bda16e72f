// The cases of tests/cases, each as a request to the engine and a check of its answer.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parse, stringify } from "cauce/json";

const text = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8");
const flowText = (flow) => (typeof flow === "string" ? text(flow) : stringify(flow));
const cases = (...names) => names.flatMap((name) => parse(text(name)));

const templates = cases("templates.json").map(({ name, expect, error, ...input }) => ({
  name,
  operation: "render",
  input,
  verify: (answer) => (error ? assert.ok(answer.error) : assert.equal(answer.ok, expect)),
}));

const runs = cases("runs.json", "runs-extended.json").map(({ name, flow, flows, scenario }) => ({
  name,
  operation: "simulate",
  input: { flow: flowText(flow), flows, scenario },
  verify: (answer) => assert.deepEqual(answer.ok.failures, []),
}));

const checks = cases("check.json").map(({ name, flow, errors, warnings }) => ({
  name,
  operation: "check",
  input: { flow: flowText(flow) },
  verify({ ok: { problems } }) {
    const found = (severity) =>
      problems
        .filter((problem) => problem.severity === severity)
        .map(({ code, node }) => (node ? `${code}@${node}` : code));
    assert.deepEqual(found("error").sort(), errors.toSorted());
    if (warnings) assert.deepEqual(found("warning"), warnings);
  },
}));

export const corpus = [...templates, ...runs, ...checks];
