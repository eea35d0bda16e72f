// Setting up an agent and attending its customers, through forms alone.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { button, field, tab } from "../support/canvas.js";
import { choose, editorSuite, inspect, write } from "../support/editor.js";
import { eventually, startMock } from "../support/server.js";
import { agent, billingTool, customer, noInternet } from "./workspace.js";

const suite = editorSuite();
const billing = await startMock(() => ({ body: customer }));
after(billing.stop);

const get = (path) => suite.server.call("GET", path);
const upload = (page, name, text) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(text) });

async function save(page) {
  await button(page, "Guardar").click();
  await page.getByText("Hay cambios sin guardar").waitFor({ state: "hidden" });
}

before(async () => {
  await suite.started;
  await suite.server.install({
    tools: { get_customer: billingTool(billing.url) },
    flows: [noInternet],
    agents: [{ ...agent, flows: [noInternet.id] }],
  });
});

test("an agent is created and given hours, a flow, a document, a skill and a channel", async () => {
  const page = await suite.open("/agents");
  await button(page, "Nuevo agente").click();
  await field(page, "Nombre").fill("Atención");
  await button(page, "Crear").click();

  await field(page, "Instrucciones").fill("Sé breve.");
  await tab(page, "Horario").click();
  await page.getByRole("switch").check();
  await page.getByRole("group", { name: "Viernes" }).getByLabel("Hasta").fill("13:30");
  await tab(page, "Flujos").click();
  await page.getByRole("checkbox", { name: noInternet.name }).click();
  await page.getByRole("checkbox", { name: noInternet.name, checked: true }).waitFor();
  await tab(page, "Conocimiento").click();
  await upload(page, "Planes [2027].md", "# Planes\n\nEl plan de 300 megas cuesta $20.000.");
  await page.getByRole("checkbox", { name: "Planes", checked: true }).waitFor();
  await tab(page, "Skills").click();
  await button(page, "Nueva skill").click();
  await field(page, "Nombre").fill("Mudanza");
  await field(page, "Cuándo aplica").fill("El cliente se muda.");
  await field(page, "Qué debe hacer").fill("Pide la dirección nueva.");
  await button(page, "Guardar").click();
  await page.getByRole("checkbox", { name: "Mudanza", checked: true }).waitFor();
  await tab(page, "General").click();
  await save(page);

  const office = ["09:00-18:00"];
  assert.deepEqual(await get("/v1/agents/atencion"), {
    ...agent,
    id: "atencion",
    name: "Atención",
    timeZone: await page.evaluate(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
    prompt: "Sé breve.",
    hours: { mon: office, tue: office, wed: office, thu: office, fri: ["09:00-13:30"] },
    flows: [noInternet.id],
    knowledge: ["Planes _2027_.md"],
    skills: ["mudanza"],
  });

  await tab(page, "Canales").click();
  await button(page, "Conectar un canal").click();
  await choose(page, "Servicio", "Telegram");
  const secret = page.getByRole("dialog", { name: "Nuevo secreto" });
  await button(page, "Nuevo secreto").first().click();
  await secret.getByLabel("Valor").fill("123:abc");
  await button(secret, "Crear").click();
  await button(page, "Nuevo secreto").last().click();
  await button(secret, "Crear").click();
  await button(page, "Guardar").click();
  await button(page, "telegram").waitFor();
  assert.deepEqual((await get("/v1/channels/telegram")).service, {
    kind: "telegram",
    botToken: "{{secrets.TELEGRAM_BOT_TOKEN}}",
    webhookSecret: "{{secrets.TELEGRAM_WEBHOOK_SECRET}}",
  });
});

test("a tool is written with a secret, tried, and keeps its answer as the sample", async () => {
  const page = await suite.open("/resources");
  await button(page, "Nueva herramienta").click();
  await field(page, "Nombre").fill("ver cuenta");
  await field(page, "Dirección").fill(`${billing.url}/accounts/{{dni}}`);
  await button(page, "Agregar un encabezado").click();
  const headers = page.getByRole("group", { name: "Encabezados" });
  await field(headers, "Nombre").fill("X-Key");
  await button(headers, "Nuevo secreto").click();
  const secret = page.getByRole("dialog", { name: "Nuevo secreto" });
  await secret.getByLabel("Valor").fill("a-billing-key");
  await button(secret, "Crear").click();
  await button(page, "Guardar").click();

  await button(page, "Probar ver_cuenta").click();
  await field(page, "dni").fill("00123");
  await button(page, "Llamar").click();
  await page.getByText("HTTP 200").waitFor();
  const { url, headers: sent } = billing.requests.at(-1);
  assert.deepEqual([url, sent["x-key"]], ["/accounts/00123", "a-billing-key"]);
  await button(page, "Guardar como ejemplo").click();
  await page.getByText("Se guardó como respuesta de ejemplo.").waitFor();
  assert.deepEqual((await get("/v1/tools/ver_cuenta")).sample, customer);
});

test("someone else's change to an agent is kept, and a clash saves nothing until it is settled", async () => {
  const original = { ...agent, id: "sales", name: "Ventas" };
  const put = (file) => suite.server.call("PUT", "/v1/agents/sales", { ...original, ...file });
  await put({});
  // My changes are those that a browser kept, in the first format.
  const kept = JSON.parse(await readFile(new URL("kept-1.json", import.meta.url)));
  const localStorage = Object.entries(kept).map(([name, value]) => ({
    name,
    value: JSON.stringify(value),
  }));
  const storageState = { origins: [{ origin: suite.server.url, localStorage }] };
  const page = await suite.open("/agents/sales", { storageState });
  await page.getByText("Hay cambios sin guardar").waitFor();
  const theirs = { prompt: "Suyas", handoffMessage: "Ya te paso." };
  await put(theirs);

  await button(page, "Guardar").click();
  await page.getByText("Otra persona también cambió: Instrucciones.").waitFor();
  assert.deepEqual(await get("/v1/agents/sales"), { ...original, ...theirs });
  await inspect(page, "agent-clash");
  await button(page, "Conservar lo suyo").click();
  await page.getByText("Hay cambios sin guardar").waitFor({ state: "hidden" });
  assert.deepEqual(await get("/v1/agents/sales"), { ...original, ...theirs, name: "Comercial" });
});

test("a customer's HTML stays text, while staff take over, hand back, forget and erase", async () => {
  const html = `<img src=x onerror="document.title='x'"><b>hola</b>`;
  const data = Buffer.from(html).toString("base64");
  const attachments = [{ name: "<b>nota</b>.html", mediaType: "text/html", data }];
  const say = (text, more) => suite.server.say("isp", "<b>eva</b>", text, more);
  const { conversation } = await say(html, { identity: { name: html }, attachments });
  const memory = `/v1/channels/api/customers/${encodeURIComponent("<b>eva</b>")}/memory`;
  await suite.server.call("PUT", memory, { nota: html, documento: "30111222" });

  const page = await suite.open(`/conversations/${conversation}`);
  const log = page.getByRole("log");
  const markup = page.locator("main img, main b:text-matches('^(hola|eva|nota)$')");
  await choose(page, "Qué mostrar", "Todas las conversaciones");
  await page.getByRole("link", { name: html }).waitFor();
  await page.getByRole("searchbox").fill("nadie");
  await page.getByText("Nada coincide con el filtro").waitFor();
  await page.getByRole("searchbox").fill("EVA");
  await page.getByRole("link", { name: html }).waitFor();
  await log.getByText(html).waitFor();
  await button(page, "Olvidar nota").waitFor();
  assert.equal(await markup.count(), 0);
  await button(log, "Qué pensó la IA").click();
  await page.getByRole("tabpanel").getByText(html).first().waitFor();
  assert.equal(await markup.count(), 0);

  await button(page, "Tomar la conversación").click();
  await log.getByText("tomó la conversación").waitFor();
  assert.equal((await say("¿hay alguien?")).status, "human");
  await log.getByText("¿hay alguien?").waitFor();
  await write(page, "Respuesta al cliente", html);
  await log.getByText(html).nth(1).waitFor();
  assert.equal(await markup.count(), 0);
  await button(page, "Devolver al agente").click();
  await log.getByText("la devolvió al agente").waitFor();
  assert.equal((await say("no tengo internet")).status, "ended");

  await tab(page, "Detalles").click();
  await button(page, "Olvidar nota").click();
  await button(page, "Eliminar").click();
  await button(page, "Olvidar nota").waitFor({ state: "hidden" });
  assert.deepEqual(await get(memory), { documento: "30111222" });
  await button(page, "Borrar los datos del cliente").click();
  await button(page, "Eliminar").click();
  await page.getByText("Se borraron los datos del cliente.").waitFor();
  const { status } = await suite.server.request("GET", `/v1/conversations/${conversation}`);
  assert.equal(status, 404);
});

test("a viewer reads a shared agent and its tickets, and can change nothing until given more", async () => {
  const viewer = await suite.addMember("Vera", "viewer");
  const owner = await suite.open("/agents/isp/sharing");
  await choose(owner, "Acceso de Vera", "Puede ver");
  await eventually(async () => assert.equal((await get("/v1/agents/isp/shares")).items.length, 1));
  await suite.server.say("isp", "leo", "quiero hablar con una persona");

  const page = await suite.open("/agents/isp", viewer);
  await page.getByRole("tabpanel", { name: "General" }).getByText("Solo lectura").waitFor();
  assert.ok(await field(page, "Nombre").isDisabled());
  const actions = page.getByRole("main").getByRole("button").filter({ hasNotText: "get_customer" });
  assert.equal(await actions.count(), 0);
  await inspect(page, "agent-read-only");
  await tab(page, "Herramientas").click();
  assert.ok(await page.getByRole("checkbox", { name: "get_customer" }).isDisabled());
  assert.equal(await page.getByRole("button", { name: /Probar|Eliminar|Nueva/ }).count(), 0);

  await page.getByRole("link", { name: "Conversaciones" }).click();
  await page.getByRole("link", { name: "leo" }).click();
  await page.getByText("Puedes leer esta conversación, pero no responder.").waitFor();
  assert.equal(await page.getByRole("button", { name: /Resolver|Devolver|Borrar/ }).count(), 0);

  await choose(owner, "Acceso de Vera", "Puede editar y responder");
  await eventually(async () =>
    assert.equal((await get("/v1/agents/isp/shares")).items[0].access, "write"),
  );
  await page.reload();
  await write(page, "Respuesta al cliente", "Hola, soy Vera.");
  await page.getByRole("log").getByText("Hola, soy Vera.").waitFor();
});

test("an administrator invites someone, makes a key and sets retention and a webhook", async () => {
  const page = await suite.open("/settings");
  await field(page, "Borrar las conversaciones después de (días)").fill("90");
  await button(page, "Agregar una dirección").click();
  await field(page, "Dirección").fill(`${billing.url}/hook`);
  await button(page, "Nuevo secreto").click();
  await button(page, "Crear").click();
  await save(page);
  const { retentionDays, webhooks } = await get("/v1/settings");
  assert.deepEqual([retentionDays, webhooks[0].secret], [90, "{{secrets.WEBHOOK}}"]);

  await tab(page, "Miembros").click();
  await button(page, "Invitar").click();
  await field(page, "Correo").fill("nico@example.com");
  await button(page, "Crear el enlace").click();
  assert.match(await field(page, "Enlace de invitación").inputValue(), /\/#\/invitation\/\S+$/);
  await button(page, "Listo").click();

  await tab(page, "Claves de API").click();
  await button(page, "Nueva clave").click();
  await field(page, "Nombre").fill("Informes");
  await button(page, "Crear").click();
  const key = await field(page, "Clave").inputValue();
  const reach = () => suite.server.request("GET", "/v1/workspace", { key });
  assert.deepEqual((await reach()).body.scopes, ["read"]);
  await button(page, "Listo").click();
  await button(page, "Eliminar «Informes»").click();
  await button(page, "Eliminar").click();
  await eventually(async () => assert.equal((await reach()).status, 401));
});

test("a skill, a tool and a channel are edited across a reload, which keeps no credential", async () => {
  const skill = (steps) => `# Bajas\n\nEl cliente se va.\n\n${steps}\n`;
  await suite.server.call("PUT", "/v1/skills/bajas", skill("Pregunta por qué."));
  await suite.server.call("PUT", "/v1/tools/ver_plan", billingTool(billing.url));
  const web = { format: 1, agent: "isp", service: { kind: "web" } };
  await suite.server.call("PUT", "/v1/channels/sitio", web);
  const page = await suite.open("/agents/isp/skills");
  async function reloadAndSave() {
    await page.reload();
    await page.getByText("Hay cambios sin guardar").waitFor();
    await save(page);
  }

  await button(page, "Bajas").click();
  await field(page, "Qué debe hacer").fill("Ofrece un descuento.");
  await reloadAndSave();
  const { text } = await suite.server.request("GET", "/v1/skills/bajas");
  assert.equal(text, skill("Ofrece un descuento."));

  await tab(page, "Herramientas").click();
  await button(page, "ver_plan").click();
  await field(page, "Descripción").fill("El plan contratado.");
  await button(page, "Agregar un encabezado").click();
  await field(page, "Nombre").fill("Authorization");
  await page.getByRole("combobox", { name: "Valor" }).fill("Bearer typed-in-full");
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  assert.doesNotMatch(stored, /typed-in-full/);
  await reloadAndSave();
  assert.deepEqual(await get("/v1/tools/ver_plan"), {
    ...billingTool(billing.url),
    description: "El plan contratado.",
  });

  await tab(page, "Canales").click();
  await button(page, "sitio").click();
  await page.getByLabel("Espera para juntar").fill("0.5");
  await reloadAndSave();
  assert.deepEqual(await get("/v1/channels/sitio"), { ...web, burstMs: 500 });
});

test("a voice note plays, and a reply outlasts a reload and goes with its file", async () => {
  // A tenth of a second of silence.
  const header = Buffer.from(
    "UklGRkQDAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YSADAAA=",
    "base64",
  );
  const note = Buffer.concat([header, Buffer.alloc(800, 128)]);
  const attachments = [{ mediaType: "audio/wav", data: note.toString("base64") }];
  const { conversation } = await suite.server.say("isp", "tomas", "", { attachments });
  const page = await suite.open(`/conversations/${conversation}`);
  await field(page, "Respuesta al cliente").click();
  await page.locator("audio").evaluate(async (audio) => {
    await audio.play();
    await new Promise((resolve) => (audio.onended = resolve));
  });

  await field(page, "Respuesta al cliente").fill("Te mando la factura.");
  await page.reload();
  await upload(page, "factura.txt", "Total: $100");
  await button(page, "Enviar").click();
  await page.getByRole("log").getByText("Te mando la factura.").waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page.getByRole("log"), "factura.txt").click(),
  ]);
  assert.equal(await readFile(await download.path(), "utf8"), "Total: $100");
});
