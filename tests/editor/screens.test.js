// A tour of the screens, in the dark theme, for the accessibility check. With CAUCE_SCREENSHOTS set it
// also goes to those that are made of the same parts, and saves them all.
import { after, before, test } from "node:test";
import { button, field, menuItem, node, pick, properties, say, tab } from "../support/canvas.js";
import { choose, editorSuite, inspect, SCREENSHOTS, write } from "../support/editor.js";
import { furnish } from "./furnished.js";
import { everyNode, noInternet } from "./workspace.js";

const suite = editorSuite();
const OWNER = { email: "alba@example.com" };
let stopServices;
before(async () => {
  await suite.started;
  stopServices = await furnish(suite);
});
after(() => stopServices());

function tour(title, route, visit, options = OWNER) {
  test(`accessible: ${title}`, async () => {
    const page = await suite.open(route, { colorScheme: "dark", ...options });
    async function look(name, text) {
      if (text) await page.getByText(text).first().waitFor();
      await inspect(page, name);
    }
    /** Looks at what a button opens, and closes it. */
    async function peek(name, opener, text) {
      await button(page, opener).first().click();
      await page.getByRole("dialog").last().waitFor();
      await look(name, text);
      await button(page.getByRole("dialog").last(), "Cerrar").click();
    }
    const go = (route) => page.goto(`${suite.server.url}/#${route}`);
    const press = (name) => button(page, name).last().click();
    await visit({ page, look, peek, go, press });
  });
}

const detour = SCREENSHOTS ? tour : () => {};

tour("the list and the canvas", "/flows", async ({ page, look, peek, press }) => {
  await look("flows", noInternet.name);
  await peek("new-flow-dialog", "Nuevo flujo");
  await page.getByRole("link", { name: noInternet.name }).click();
  await node(page, "ask").click();
  await look("collect");
  await node(page, "pay").click();
  await field(page, "Mensaje").press("Control+End");
  await page.keyboard.type(" {{cus");
  await page.getByRole("option").first().waitFor();
  await look("completion");
  await page.keyboard.press("Enter");
  await page.keyboard.type(".name");
  await page.keyboard.press("Escape");
  await press("Volver al flujo");
  await tab(page, "Variables").click();
  await page.getByRole("button", { name: /^documento/ }).click();
  await look("variables-side");

  await press("Simular");
  await say(page, "no tengo internet", "es el 20-36647595-1");
  await look("simulator");
  await tab(page, "Datos").click();
  await look("simulator-data-side");
  await peek("publish-dialog", "Publicar", "Cambios desde");
  await press("Más acciones");
  await menuItem(page, "Historial").click();
  await look("history-panel", "Intención");
});

tour("agents", "/agents", async ({ page, look, peek, go }) => {
  await look("agents", "Ventas");
  await go("/agents/sales/model");
  await look("agent-model", "Opciones avanzadas");
  await go("/agents/isp/hours");
  await look("agent-hours", "Feriados");
  await go("/agents/isp/tools");
  await look("agent-tools", "get_customer");
  await peek("tool-panel", "get_customer", "Encabezados");
  await go("/agents/isp/channels");
  await peek("whatsapp-panel", "whatsapp", "Token de acceso");
  await button(page, "Conectar").click();
  await look("agent-channels", "Telegram ya envía");
  await go("/agents/sales/chat");
  await write(page, "Mensaje del cliente", "hola, desde ayer estoy sin servicio");
  await look("test-chat-model", "420 + 31 tokens");
});

tour("the inbox and settings", "/conversations", async ({ page, look, peek, go }) => {
  await page.getByRole("link", { name: "Ana Ruiz" }).click();
  await page.getByRole("log").locator("img").waitFor();
  await look("ticket", "documento");
  await page.getByRole("link", { name: /^Ana .*whatsapp/ }).click();
  await tab(page, "Qué pensó la IA").click();
  await look("failed-delivery", "No se entregó.");
  await go("/settings");
  await look("workspace", "Reintentando");
  await go("/settings/members");
  await look("members", "nico@example.com");
  await go("/settings/keys");
  await peek("new-key-dialog", "Nueva clave");
});

detour("every node's form", "/flows/moving", async ({ page, look, peek }) => {
  await node(page, "start").waitFor();
  await look("canvas");
  await peek("shortcuts-dialog", "Atajos de teclado");
  for (const [id, { type }] of Object.entries(everyNode.nodes)) {
    await node(page, id).press("Enter");
    await look(`${type}-side`);
  }
  await page.keyboard.press("Control+a");
  await look("selection");
  await page.keyboard.press("Delete");
  await page.locator(".react-flow__pane").click({ button: "right" });
  await look("palette-menu");
  await menuItem(page, "Acción").click();
  await pick(properties(page), "Herramienta", "get_customer");
  await look("problems");
  await peek("blocked-dialog", "Publicar");
});

detour("the simulator", "/flows/no-internet", async ({ page, look, press }) => {
  await press("Simular");
  await look("simulator-empty-side");
  await say(page, "no tengo internet", "30111222");
  await tab(page, "API").click();
  await look("simulator-api-side");
  await choose(page, "Resultado", "No lo encuentra");
  await tab(page, "Pruebas").click();
  await field(page, "Nombre de la prueba").fill("Cliente desconocido");
  await press("Guardar como prueba");
  await look("simulator-tests-side", "1 de 1");
  await tab(page, "Chat").click();
  await node(page, "lookup").click();
  await look("simulator-editing");
});

detour("a conflict and a version", "/flows/no-internet", async ({ page, look, go, press }) => {
  await field(page, "Cuándo aplica").fill("El cliente no puede navegar");
  await suite.server.call("PUT", "/v1/flows/no-internet", { ...noInternet, when: "Sin servicio" });
  await press("Guardar");
  await look("conflict-dialog", "Esto lo cambiaron los dos");
  await press("Cerrar");
  await look("conflict");
  await go("/flows/no-internet/versions/2/ask=obtained&lookup=ok&decide=default&ask_lights=");
  await look("traced-version", "Versión 2");
  await go("/flows");
  await press(`Acciones de ${noInternet.name}`);
  await look("flow-menu");
  await menuItem(page, "Eliminar").click();
  await look("delete-dialog");
});

detour("an agent's other tabs", "/agents", async ({ page, look, peek, go, press }) => {
  await peek("new-agent-dialog", "Nuevo agente");
  await go("/agents/isp");
  await look("agent-general", "Instrucciones");
  await go("/agents/isp/flows");
  await look("agent-flows", noInternet.name);
  await go("/agents/isp/skills");
  await look("agent-skills", "Mudanza");
  await peek("skill-panel", "Mudanza", "Pide la dirección");
  await peek("new-skill-panel", "Nueva skill");
  await go("/agents/isp/knowledge");
  await look("agent-knowledge", "planes.md");
  await peek("document-panel", "planes.md", "300 megas");
  await go("/agents/isp/datasets");
  await look("agent-datasets", "cobertura");
  await peek("dataset-panel", "cobertura", "Centro");
  await go("/agents/isp/sharing");
  await look("agent-sharing", "Vera");
  await go("/agents/isp/channels");
  await press("Conectar un canal");
  for (const service of ["Chat web", "Telegram", "Twilio", "Chatwoot"]) {
    await choose(page, "Servicio", service);
    await look(`${service.split(" ").at(-1).toLowerCase()}-panel`);
  }
  await press("Cancelar");
  await go("/agents/isp/chat");
  await look("test-chat-empty", "Escribe como");
  await write(page, "Mensaje del cliente", "no tengo internet, dni 36647595");
  await look("test-chat", "HTTP 200");
});

detour("resources and settings", "/resources", async ({ page, look, peek, go, press }) => {
  await look("resources", "get_customer");
  await press("Nueva herramienta");
  await choose(page, "Método", "POST");
  await choose(page, "Autenticación", "OAuth");
  await press("Agregar un encabezado");
  await look("new-tool-panel");
  await press("Cancelar");
  await press("Probar get_customer");
  await field(page, "dni").fill("36647595");
  await press("Llamar");
  await look("trial-panel", "HTTP 200");
  await press("Cerrar");

  await go("/settings/members");
  await press("Invitar");
  await field(page, "Correo").fill("leo@example.com");
  await look("invite-dialog");
  await press("Crear el enlace");
  await look("invited-dialog", "Enlace de invitación");
  await press("Listo");
  await go("/settings/keys");
  await look("keys", "CRM");
  await go("/settings/secrets");
  await look("secrets", "MODEL");
  await peek("new-secret-dialog", "Nuevo secreto");
  await go("/settings/account");
  await page.getByRole("button", { name: "Tu cuenta" }).first().click();
  await look("account", "Cerrar sesión");
});

detour("empty, loading and failed screens", "/nowhere", async ({ page, look, go }) => {
  await look("not-found", "Esta página no existe");
  await go("/flows/nothing");
  await look("missing-flow", "No lo encontramos");
  const lists = /\/v1\/(flows|agents|tools|tickets)(\?|$)/;
  await page.route(lists, (route) => route.fulfill({ json: { items: [], next: null } }));
  for (const [route, text] of [
    ["flows", "Crea tu primer flujo"],
    ["agents", "Todavía no hay agentes"],
    ["resources", "Todavía no hay herramientas"],
    ["conversations", "No hay tickets abiertos"],
  ]) {
    await go(`/${route}`);
    await look(`${route}-empty`, text);
  }
  await page.route(lists, () => {});
  await go("/flows");
  await page.reload();
  await look("loading", "Procedimientos");
  await page.route(lists, (route) => route.abort());
  await page.reload();
  await look("unreachable", "No hay conexión");
});

detour(
  "what comes before signing in",
  "/",
  async ({ page, look, go, press }) => {
    await look("sign-in-dialog", "Inicia sesión");
    await press("Entrar con una clave de API");
    await field(page, "Clave de API").fill("not the key");
    await press("Entrar");
    await look("wrong-key-dialog", "Esa clave no es válida.");
    await go("/setup");
    await look("setup-dialog", "Clave del servidor");
    await go("/invitation/any");
    await look("invitation-dialog", "Únete");
    await page.goto(`${suite.server.url}/playground.html`);
    await say(page, "cuánto debo", "30111222");
    await look("playground");
    await press("Plantillas");
    await look("playground-templates");
  },
  { key: null },
);

detour("the API reference", "/", async ({ page, look }) => {
  const { url } = suite.server;
  await page.goto(`${url}/v1/reference`);
  await look("reference");
  await page.getByRole("link", { name: "flows" }).first().click();
  await look("reference-operation");
});

// The server writes these in the browser's language, which cannot change while they are open.
for (const language of ["es", "en"]) {
  detour(`the connector's consent, in ${language}`, "/", (visit) => consent(visit, language), {
    ...OWNER,
    language,
  });
}

async function consent({ page, look }, language) {
  const { url } = suite.server;
  const client = { client_name: "Claude", redirect_uris: [`${url}/callback`] };
  const { client_id } = await suite.server.call("POST", "/oauth/register", client);
  const query = new URLSearchParams({
    response_type: "code",
    client_id,
    redirect_uri: client.redirect_uris[0],
    code_challenge: "c".repeat(43),
    code_challenge_method: "S256",
  });
  for (const name of ["consent", "consent-sign-in"]) {
    await page.goto(`${url}/oauth/authorize?${query}`);
    await look(`${name}-${language}`);
    await page.context().clearCookies();
  }
}
