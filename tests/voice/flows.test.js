// Flows on a real line, with a folder's tables and documents and a sensitive value.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pdf } from "../support/pdf.js";
import { encode, sidesOf, timesSpoken } from "./support/audio.js";
import { writeFiles } from "./support/host.js";
import { staged, transcriptOf } from "./support/stage.js";

const flow = {
  format: 1,
  id: "plan",
  name: "Plan",
  when: "El cliente pregunta qué plan tiene",
  examples: ["qué plan tengo"],
  variables: { dni: { type: "document", sensitive: true }, filas: { type: "list" } },
  nodes: {
    start: { type: "start", next: "ask" },
    ask: {
      type: "collect",
      variable: "dni",
      prompt: "¿Tu documento?",
      obtained: "find",
      missing: "end",
    },
    find: {
      type: "action",
      tool: "client",
      params: { dni: "{{dni}}" },
      saveAs: "filas",
      ok: "tell",
      error: "end",
    },
    tell: { type: "reply", template: "Tienes {{filas | map:plan | join}}.", next: "end" },
    end: { type: "end", remember: ["dni"] },
  },
};

staged("a flow reads a folder's table, and nothing kept holds the document", async (stage) => {
  const agent = { model: undefined, flows: ["plan"], voice: { recording: true } };
  const files = {
    "flows/plan.json": flow,
    "tools/client.json": { kind: "dataset", dataset: "clientes" },
    "data/clientes.csv": "dni;plan\n36.647.595;fibra\n",
  };
  const host = await stage.open(agent, { files });
  async function ask(answer) {
    const caller = await stage.greeted();
    await caller.say("qué plan tengo");
    await caller.hears("ana: ¿Tu documento?");
    await caller.say("tres seis seis cuatro siete cinco nueve cinco");
    await caller.hears(answer);
    return stage.hangUp(caller);
  }

  const record = await ask("ana: Tienes fibra.");
  assert.equal(transcriptOf(record)[3], "caller: •••");
  assert.doesNotMatch(JSON.stringify(record), /36647595|seis/);
  const wav = readFileSync(join(host.data, "calls", `${record.id}.wav`));
  assert.equal(timesSpoken(encode(sidesOf(wav)[0])), 1, "only the question is left");

  writeFiles(stage.folder, { "data/clientes.csv": "dni;plan\n36647595;satélite\n" });
  await ask("ana: Tienes satélite.");
});

staged("a folder's PDF answers a caller, as does a text saved as UTF-16", async (stage) => {
  const files = {
    "knowledge/horario.pdf": pdf("BT /F 8 Tf 9 50 Td (Las oficinas abren los lunes.) Tj ET"),
    "knowledge/visitas.txt": Buffer.from("\ufeffLa visita del técnico es gratis.", "utf16le"),
  };
  await stage.open({ model: undefined, knowledge: ["horario.pdf", "visitas.txt"] }, { files });
  const caller = await stage.greeted();
  await caller.say("cuándo abren las oficinas");
  await caller.hears("ana: Las oficinas abren los lunes.");
  await caller.say("la visita del técnico es gratis");
  await caller.hears("ana: La visita del técnico es gratis.");
});
