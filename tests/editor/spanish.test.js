// What the server and the engine say of real failures reaches the user in their language.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { WhatsApp } from "../mocks/whatsapp.js";
import { button, field, tab } from "../support/canvas.js";
import { editorSuite, inspect } from "../support/editor.js";
import { eventually, startMock } from "../support/server.js";
import { agent, billingTool, noInternet } from "./workspace.js";

const suite = editorSuite();

const upload = (page, name, text) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });
const sees = (page, text) => page.getByText(text).first().waitFor();

before(async () => {
  await suite.started;
  const stopped = await startMock(() => ({}));
  await stopped.stop();
  await suite.server.install({
    tools: { get_customer: billingTool(stopped.url) },
    flows: [noInternet],
    agents: [{ ...agent, flows: [noInternet.id] }],
  });
});

test("a flow that cannot be imported says what is wrong, and where", async () => {
  const page = await suite.open("/flows");
  await upload(page, "a.json", '{"format": 1\n "id": "a"}');
  await sees(page, "No es JSON válido: se esperaba «,» o «}», en la línea 2, columna 2.");
  await upload(page, "b.json", JSON.stringify(noInternet).replace("saveAs", "saveAt"));
  await sees(page, /No se conoce el campo «saveAt», en la línea 1, .*¿quisiste decir «saveAs»\?/);
  await inspect(page, "failed-import");
});

test("a tool in use, a bad table and a bad PDF are refused with their causes", async () => {
  const page = await suite.open("/resources");
  await button(page, "Eliminar «get_customer»").click();
  await button(page, "Eliminar").click();
  await sees(page, `La herramienta «get_customer» está en uso en el flujo «${noInternet.id}».`);
  await tab(page, "Datos").click();
  await upload(page, "zonas.csv", "zona,zona\nnorte,sur\n");
  await sees(page, "Línea 1: dos columnas se llaman «zona»; cambia el nombre de una.");
  await tab(page, "Conocimiento").click();
  await upload(page, "planes.pdf", "%PDF-1.7\n");
  await sees(page, "El archivo está dañado: no se encuentran sus páginas.");
  await inspect(page, "failed-uploads");
});

test("an invitation that does not work says why", async () => {
  const page = await suite.open(`/invitation/cauce_main_${"0".repeat(64)}`, { key: null });
  await field(page, "Tu nombre").fill("Eva");
  await page.getByLabel("Contraseña").fill("a long enough password");
  await page.keyboard.press("Enter");
  await sees(page, "Esta invitación ya se usó, se canceló o venció; pide otra.");
});

test("one stored trace explains a failing API in each reader's language", async () => {
  const { conversation } = await suite.server.say("isp", "ana", "no tengo internet, DNI 30111222");
  for (const [language, opener, cause] of [
    ["es", "Qué pensó la IA", "La conexión se rechazó o se cortó."],
    ["en", "What the AI thought", "The connection was refused or lost."],
  ]) {
    const page = await suite.open(`/conversations/${conversation}`, { language });
    await button(page.getByRole("log"), opener).click();
    await sees(page, cause);
    await inspect(page, "failed-api");
  }
});

test("a message that was not delivered says why, in the thread and on its ticket", async (t) => {
  const whatsapp = await new WhatsApp().start();
  t.after(whatsapp.stop);
  const { server } = suite;
  await server.install({ secrets: whatsapp.secrets });
  const channel = { format: 1, agent: "isp", burstMs: 0, service: whatsapp.service };
  await server.call("PUT", "/v1/channels/whatsapp", channel);
  whatsapp.webhookUrl = `${server.url}/channels/main/whatsapp`;
  whatsapp.accept = () => ({ status: 401, body: { error: { code: 190, message: "Expired" } } });
  await whatsapp.post(whatsapp.text(1, "no tengo internet"));
  const { conversation } = await eventually(async () => {
    const { items } = await server.call("GET", "/v1/tickets");
    return items.find(({ reason }) => reason === "delivery_failed") ?? assert.fail("no ticket");
  });

  const page = await suite.open(`/conversations/${conversation}`);
  const cause = "Error 190 de WhatsApp: Expired. Renueva el token de acceso del canal.";
  await sees(page.getByRole("log"), cause);
  await sees(page.getByRole("region", { name: /^Ticket/ }), cause);
  await inspect(page, "failed-delivery");
});
