// Saving, conflicts, versions, files and permissions.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import {
  button,
  field,
  litNodes,
  menuItem,
  node,
  problems,
  properties,
  say,
  simulator,
  tab,
} from "../support/canvas.js";
import { editorSuite, inspect } from "../support/editor.js";
import { agent, billingTool, noInternet } from "./workspace.js";

const suite = editorSuite();
const stored = (id) => suite.server.call("GET", `/v1/flows/${id}`);
const saved = (page) => page.getByRole("status").getByText("Guardado", { exact: true }).waitFor();

async function install(id, changes) {
  const flow = { ...noInternet, id, ...changes };
  await suite.server.install({
    tools: { get_customer: billingTool() },
    flows: [flow],
    agents: [{ ...agent, flows: [id] }],
  });
  return flow;
}

async function setReason(page, id, reason) {
  await node(page, id).click();
  await field(page, "Motivo").fill(reason);
}

async function someoneElseSetsReason(flow, id, reason) {
  const file = await stored(flow);
  file.nodes[id].reason = reason;
  await suite.server.call("PUT", `/v1/flows/${flow}`, file);
}

test("unsaved work survives a reload, and nobody's change is silently overwritten", async () => {
  await install("shared");
  const page = await suite.open("/flows/shared");
  const reasons = async () => {
    const { nodes } = await stored("shared");
    return [nodes.api_down.reason, nodes.not_found.reason];
  };

  await setReason(page, "api_down", "mine");
  await someoneElseSetsReason("shared", "not_found", "theirs");
  await page.reload();
  await node(page, "api_down").getByText("mine").waitFor();
  await button(page, "Revisar").click();
  await page.getByRole("dialog").getByText("theirs").waitFor();
  await button(page, "Combinar los cambios").click();
  await button(page, "Guardar").click();
  await saved(page);
  assert.deepEqual(await reasons(), ["mine", "theirs"]);

  // Now both change the same node, and it is saving that finds out.
  await setReason(page, "api_down", "mine_again");
  await someoneElseSetsReason("shared", "api_down", "theirs_again");
  await page.keyboard.press("Control+S");
  await page.getByText("Esto lo cambiaron los dos").waitFor();
  await inspect(page, "conflict");
  assert.deepEqual(await reasons(), ["theirs_again", "theirs"]);
  await button(page, "Combinar y conservar lo mío").click();
  await button(page, "Guardar").click();
  await saved(page);
  assert.deepEqual(await reasons(), ["mine_again", "theirs"]);

  // With nothing unsaved, their change simply shows on coming back to the tab.
  await someoneElseSetsReason("shared", "not_found", "latest");
  await page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
  await node(page, "not_found").getByText("latest").waitFor();
});

test("a saved test notices a change, which is published, compared and rolled back", async () => {
  await install("versioned");
  const page = await suite.open("/flows/versioned");
  await button(page, "Simular").click();
  await say(page, "no tengo internet");
  await tab(page, "Pruebas").click();
  await field(page, "Nombre de la prueba").fill("Pide el documento");
  await button(page, "Guardar como prueba").click();
  await page.getByRole("button", { name: "Pasa Pide el documento" }).waitFor();
  const scenario = await suite.server.call("GET", "/v1/tests/versioned-pide-el-documento");
  assert.deepEqual(scenario.turns[0].expect.messages, [noInternet.nodes.ask.prompt]);

  await node(page, "ask").click();
  await field(page, "Pregunta").fill("¿Me pasás el documento del titular?");
  await page.getByRole("button", { name: "Falla Pide el documento" }).click();
  await simulator(page).getByRole("insertion").getByText("documento").waitFor();
  await inspect(page, "failed-test");

  await button(page, "Publicar").click();
  await page.getByRole("checkbox", { name: "Publicar aunque fallen" }).check();
  await field(page, "Nota para el historial (opcional)").fill("Más corto");
  await page.keyboard.press("Enter");
  await page.getByText("Publicado · v2").waitFor();

  await button(page, "Más acciones").click();
  await menuItem(page, "Historial").click();
  const history = page.getByRole("dialog", { name: "Historial" });
  await history.getByRole("deletion").getByText("DNI").waitFor();
  await history.getByRole("button", { name: "Versión 1" }).click();
  await button(history, "Volver a esta versión").click();
  await button(page.getByRole("dialog", { name: "Versión 1" }), "Volver a esta versión").click();
  await page.getByText("Publicado · v1").waitFor();
  await button(history, "Copiar al borrador").click();
  await node(page, "ask").getByText(noInternet.nodes.ask.prompt).waitFor();

  await page.goto(
    `${suite.server.url}/#/flows/versioned/versions/2/start=next&ask=missing&no_document=`,
  );
  await page.getByText("Versión 2", { exact: true }).waitFor();
  await node(page, "ask").getByText("el documento").waitFor();
  assert.deepEqual(await litNodes(page), ["ask", "no_document", "start"]);
  await inspect(page, "traced-path");
});

test("an export goes into a second workspace, with every digit and what it lacks there", async () => {
  const LONG = "1234567890123456789012";
  const flow = await install("travelling");
  const text = JSON.stringify(flow).replace('"value":404', `"value":${LONG}`);
  await suite.server.call("PUT", "/v1/flows/travelling", text);
  const first = await suite.open("/flows/travelling");
  await button(first, "Más acciones").click();
  const [download] = await Promise.all([
    first.waitForEvent("download"),
    menuItem(first, "Exportar").click(),
  ]);
  const exported = await readFile(await download.path(), "utf8");

  const { key } = await suite.server.call("POST", "/v1/workspaces", { name: "Otro" });
  const page = await suite.open("/flows", { key });
  async function upload(buffer) {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      button(page, "Importar").click(),
    ]);
    await chooser.setFiles({ name: "flow.json", mimeType: "application/json", buffer });
  }
  await page.getByText("Crea tu primer flujo").waitFor();
  await inspect(page, "empty");
  await upload(Buffer.from(exported.replace('"prompt"', '"promt"')));
  await page
    .getByRole("alert")
    .getByText(/promt.*prompt/)
    .waitFor();
  await upload(Buffer.from(`\ufeff${exported}`));
  await problems(page).getByText("No existe la herramienta «get_customer».").waitFor();
  assert.match(
    (await suite.server.request("GET", "/v1/flows/travelling", { key })).text,
    new RegExp(LONG),
  );

  await button(page, "Volver a los flujos").click();
  await upload(Buffer.from(`\ufeff${exported}`, "utf16le"));
  await page.waitForURL(/travelling-2$/);
});

test("a viewer reads and simulates but changes nothing, and HTML stays text", async () => {
  const html = '<img src=x onerror="document.title=1"><b>hola</b>';
  await install("readable", { name: html });
  const page = await suite.open("/flows", await suite.addMember("Vera", "viewer"));
  await page.getByRole("link", { name: html }).waitFor();
  assert.equal(await button(page, "Nuevo flujo").count(), 0);
  await page.getByRole("link", { name: html }).click();

  await node(page, "api_down").click();
  await page.keyboard.press("Delete");
  assert.ok(await field(properties(page), "Motivo").isDisabled());
  await inspect(page, "read-only");
  assert.equal(await page.getByRole("button", { name: /Guardar|Publicar|Preguntar/ }).count(), 0);

  await button(page, "Simular").click();
  await say(page, html);
  await simulator(page).getByText(html).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  assert.equal(await node(page, "api_down").count(), 1);
});

test("work on a flow that someone deleted is still there to save, and the list manages it", async () => {
  await install("doomed", { name: "Condenado" });
  const page = await suite.open("/flows/doomed");
  await setReason(page, "api_down", "rescued");
  await suite.server.call("DELETE", "/v1/flows/doomed");
  await page.reload();
  await page.getByText("Alguien eliminó este flujo").waitFor();
  await button(page, "Guardar").click();
  await saved(page);

  await button(page, "Volver a los flujos").click();
  await button(page, "Acciones de Condenado").click();
  await menuItem(page, "Duplicar").click();
  await page.getByRole("link", { name: "Condenado (copia)" }).waitFor();
  await button(page, "Acciones de Condenado").click();
  await menuItem(page, "Eliminar").click();
  await button(page, "Eliminar").click();
  await button(page, "Acciones de Condenado").waitFor({ state: "detached" });
  assert.equal((await stored("doomed-2")).nodes.api_down.reason, "rescued");
});
