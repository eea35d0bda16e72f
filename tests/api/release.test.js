// What an isolate keeps of a release must never outlast a change.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import { startServer } from "../support/server.js";
import { agent, saying, texts } from "./support.js";

const server = await startServer();
after(() => server.stop());

const HOURS = "¿cuál es el horario?";
const FALLBACK = "No sé.";
const answer = async (text) => texts(await server.say("faq", randomUUID(), text)).join();
const saveHours = (hours) => server.call("PUT", "/v1/knowledge/faq.md", `Horario: ${hours}.`);
const saveAgent = (knowledge) =>
  server.install({
    agents: [agent("faq", { flows: ["pay"], knowledge, fallbackMessage: FALLBACK })],
  });

test("each change is served, beside what did not change", async () => {
  await saveHours("de 9 a 17");
  await server.install({ flows: [saying("pay", "uno")] });
  await saveAgent(["faq"]);
  const answers = () => Promise.all([HOURS, "quiero pagar", "cambiar antena"].map(answer));
  assert.deepEqual(await answers(), ["Horario: de 9 a 17.", "uno", FALLBACK]);

  await server.install({ flows: [saying("pay", "dos")] });
  assert.deepEqual(await answers(), ["Horario: de 9 a 17.", "dos", FALLBACK]);

  await saveHours("de 8 a 20");
  assert.deepEqual(await answers(), ["Horario: de 8 a 20.", "dos", FALLBACK]);

  const examples = ["quiero pagar", "cambiar antena"];
  await server.install({ flows: [{ ...saying("pay", "tres"), examples }] });
  await saveAgent([]);
  assert.deepEqual(await answers(), [FALLBACK, "tres", "tres"]);
});

test("one document changes, comes or goes, and the others are still found", async () => {
  const PRICE = "¿cuánto cuesta la antena?";
  const answers = () => Promise.all([HOURS, PRICE].map(answer));
  const savePrice = (text) => server.call("PUT", "/v1/knowledge/prices.md", text);
  await saveHours("de 9 a 17");
  await saveAgent(["faq", "prices"]);
  assert.equal(await answer(HOURS), "Horario: de 9 a 17.");
  await savePrice("La antena cuesta 5.");
  await server.install({ flows: [saying("pay", "uno")] });
  assert.deepEqual(await answers(), ["Horario: de 9 a 17.", "La antena cuesta 5."]);
  await savePrice("\ufeffLa antena cuesta 7.\r\n");
  assert.deepEqual(await answers(), ["Horario: de 9 a 17.", "La antena cuesta 7."]);
  await server.call("DELETE", "/v1/knowledge/faq.md");
  assert.deepEqual(await answers(), [FALLBACK, "La antena cuesta 7."]);
});

test("customers who all arrive at a start are all answered", async () => {
  await saveHours("de 9 a 17");
  await saveAgent(["faq.md"]);
  await server.restart();
  const crowd = Array(12).fill(HOURS);
  assert.deepEqual(new Set(await Promise.all(crowd.map(answer))), new Set(["Horario: de 9 a 17."]));
});

test("a bundle has the subflows and skills that its published flows reach, and no others", async () => {
  for (const id of ["own", "delegated", "drafted"])
    await server.call("PUT", `/v1/skills/${id}`, id);
  const flow = (id, node) => {
    const nodes = {
      start: { type: "start", next: "node" },
      node,
      ...(node.flow && { end: { type: "end" } }),
    };
    return { ...saying(id, ""), nodes };
  };
  const inner = (skill) => flow("inner", { type: "delegate", skill });
  const outer = flow("outer", { type: "subflow", flow: "inner", next: "end" });
  const agents = [agent("reaching", { flows: ["outer"], skills: ["own"] })];
  await server.install({ flows: [saying("apart", "no"), inner("delegated"), outer], agents });
  await server.call("PUT", "/v1/flows/inner", inner("drafted"));
  const { flows, skills } = await server.call("GET", "/v1/agents/reaching/bundle");
  assert.deepEqual(Object.keys(flows).sort(), ["inner", "outer"]);
  assert.deepEqual(
    skills.map(({ id }) => id),
    ["delegated", "own"],
  );
});
