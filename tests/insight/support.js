// What the suites here share.

import assert from "node:assert/strict";
import { eventually, startMock } from "../support/server.js";

/** Waits for each of these lines, as "metric node name count", and gives them all. */
export function counted(server, path, ...wanted) {
  return eventually(async () => {
    const { totals } = await server.call("GET", path);
    const found = totals.map((it) => `${it.metric} ${it.node} ${it.name} ${it.count}`);
    const missing = wanted.filter((line) => !found.includes(line));
    assert.deepEqual(missing, [], found.join("\n"));
    return found;
  });
}

/** A model that takes every message to ask for one flow, using 1,000 tokens in and 50 out. */
export async function startModel(flow) {
  const message = { content: JSON.stringify({ act: "answer", flow, values: {} }) };
  const cached = { cached_tokens: 400 };
  const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: cached };
  const mock = await startMock(() => ({
    body: { choices: [{ message, finish_reason: "stop" }], usage },
  }));
  return { ...mock, setting: { provider: "openai", name: "small", baseUrl: mock.url } };
}

export const RING = {
  voice: { variables: { piso: { type: "number" } } },
  subagents: [
    { id: "ventas", name: "Ventas" },
    { id: "cobros", name: "Cobros" },
  ],
  transitions: [
    {
      id: "in",
      from: "main",
      to: "ventas",
      trigger: { type: "model", condition: "Quiere comprar." },
    },
    {
      id: "there",
      from: "ventas",
      to: "cobros",
      trigger: { type: "variable", name: "piso", equals: 3 },
    },
    {
      id: "back",
      from: "cobros",
      to: "ventas",
      trigger: { type: "variable", name: "piso", equals: 3 },
    },
  ],
};
