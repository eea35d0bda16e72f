// The editor's test call, from Chromium's microphone through a real host to a real server.

import assert from "node:assert/strict";
import { editorSuite, inspect } from "../support/editor.js";
import { eventually } from "../support/server.js";
import { SECRETS } from "./support/host.js";
import { transcribesOnce, withMicrophone } from "./support/microphone.js";
import { GREETING, staged } from "./support/stage.js";

const suite = editorSuite({}, withMicrophone());

staged("a test call is spoken, keyed, passed on, recorded and listed", async (stage) => {
  const { server } = suite;
  const trigger = { type: "model", condition: "Pregunta por una factura." };
  const variables = { nombre: { type: "text", fixed: true } };
  const agent = stage.agent({
    voice: { recording: true, variables, greeting: `${GREETING} {{nombre}}` },
    subagents: [{ id: "cobros", name: "Cobros", tts: { voice: "bruno" } }],
    transitions: [{ id: "t1", from: "main", to: "cobros", trigger }],
  });
  await server.install({ secrets: SECRETS, agents: [agent] });
  const page = await suite.open("/agents/soporte/voice");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const hears = (text) => page.getByRole("log").getByText(text).waitFor();
  await press("Llamada de prueba");
  await press("Llamar");
  await page.getByText("No hay ningún servidor de voz").waitFor();

  const { key } = await server.call("POST", "/v1/keys", { name: "voice", scopes: ["voice"] });
  await stage.launch(["--server", server.url, "--key", key]);
  stage.script.transcribe = transcribesOnce("tengo una duda con la factura");
  stage.openAi.replies.push({ calls: { handover_cobros: {} } }, "¿Qué mes?", "Gracias.");
  await page.getByRole("textbox", { name: "nombre" }).fill("Marta");
  await press("Llamar");
  await hears("¿Qué mes?");
  for (const key of "5#") await press(key);
  await hears("Gracias.");
  await inspect(page, "voice-test-call");
  await press("Colgar");
  await page.getByText("La llamada terminó.").waitFor();

  const { id } = await eventually(async () => {
    const { items } = await server.call("GET", "/v1/calls");
    assert.equal(items.length, 1);
    return items[0];
  });
  const record = await server.call("GET", `/v1/calls/${id}`);
  assert.deepEqual([record.line, record.variables], ["browser", { nombre: "Marta" }]);
  const said = record.transcript.filter(({ speaker }) => speaker === "caller");
  assert.deepEqual(
    said.map(({ text }) => text),
    ["tengo una duda con la factura", "5"],
  );
  await page.goto(`${server.url}/#/calls/${id}`);
  await page.getByRole("list", { name: "Nodos de esta llamada" }).getByText("Cobros").waitFor();
  await press("Escuchar");
  await page.waitForFunction(() => document.querySelector("audio")?.duration > 3);
});
