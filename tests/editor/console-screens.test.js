// The screens of agents, the inbox and settings pass the accessibility check. With
// CAUCE_SCREENSHOTS set, each is saved, in English and dark and in Spanish and light.
import { after, before, test } from "node:test";
import { WhatsApp } from "../mocks/whatsapp.js";
import { button, tab } from "../support/canvas.js";
import { editorSuite, inspect, write } from "../support/editor.js";
import { eventually, startMock } from "../support/server.js";
import { agent, billingTool, customer, noInternet } from "./workspace.js";

const suite = editorSuite();
const billing = await startMock(() => ({ body: { ...customer, invoices: [] } }));
const whatsapp = await new WhatsApp().start();
after(() => Promise.all([billing.stop(), whatsapp.stop()]));

const hours = {
  mon: ["09:00-13:00", "16:00-20:00"],
  tue: ["21:00-02:00"],
  holidays: ["2027-12-25"],
};
const model = { provider: "openai", name: "small", baseUrl: billing.url };
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
let admin;

before(async () => {
  await suite.started;
  const { server } = suite;
  const put = (path, body) => server.call("PUT", `/v1/${path}`, body);
  await put("knowledge/planes.md", "# Planes\n\nEl plan de 300 megas cuesta $20.000 por mes.");
  await put("skills/mudanza", "# Mudanza\n\nEl cliente se muda.\n\nPide la dirección nueva.");
  await put("datasets/cobertura", "zona,fibra\nCentro,sí\nNorte,no\n");
  await server.install({
    secrets: whatsapp.secrets,
    tools: { get_customer: billingTool(billing.url) },
    flows: [noInternet],
    agents: [
      { ...agent, hours, flows: [noInternet.id], knowledge: ["planes.md"] },
      { ...agent, id: "sales", name: "Ventas", model },
    ],
  });
  await put("channels/whatsapp", {
    format: 1,
    agent: "isp",
    burstMs: 0,
    service: whatsapp.service,
  });
  await server.call("POST", "/v1/keys", { name: "CRM", scopes: ["chat", "conversations"] });
  await server.call("POST", "/v1/invitations", { email: "nico@example.com", role: "editor" });
  admin = await suite.addMember("Alba", "admin");
  await suite.addMember("Vera", "viewer");

  const identity = { name: "Ana Ruiz" };
  await server.say("isp", "ana", "no tengo internet", { identity });
  await server.say("isp", "ana", "20-36647595-1");
  const attachments = [{ name: "router.png", mediaType: "image/png", data: PIXEL }];
  await server.say("isp", "ana", "la luz está en rojo", { attachments });

  whatsapp.webhookUrl = `${server.url}/channels/main/whatsapp`;
  await whatsapp.post(whatsapp.text(1, "no tengo internet"));
  await eventually(() => whatsapp.post(whatsapp.undelivered(whatsapp.delivered(1)[0], 131026)));
});

const LOOKS = [["en", "dark"], ...(process.env.CAUCE_SCREENSHOTS ? [["es", "light"]] : [])];

for (const [language, colorScheme] of LOOKS) {
  const pick = (spanish, english) => (language === "es" ? spanish : english);

  test(`the console is accessible in ${language}, ${colorScheme}`, async () => {
    const page = await suite.open("/agents", { ...admin, language, colorScheme });
    const go = (route) => page.goto(`${suite.server.url}/#${route}`);
    async function look(name, text) {
      await page.getByText(text).first().waitFor();
      await inspect(page, name);
    }
    async function lookInside(name, opener, text) {
      await button(page, opener).click();
      await look(name, text);
      await button(page, pick("Cerrar", "Close")).click();
    }

    await look("agents", "Ventas");
    await go("/agents/sales/model");
    await look("model", pick("Opciones avanzadas", "Advanced options"));
    await go("/agents/isp/hours");
    await look("hours", pick("Feriados", "Holidays"));
    await go("/agents/isp/flows");
    await look("flows", noInternet.name);
    await go("/agents/isp/tools");
    await look("tools", "get_customer");
    await lookInside("tool", "get_customer", pick("Encabezados", "Headers"));
    await go("/agents/isp/channels");
    await lookInside("channel", "whatsapp", pick("Token de acceso", "Access token"));
    await go("/agents/isp/sharing");
    await look("sharing", "Vera");
    await go("/resources/datasets");
    await lookInside("dataset", "cobertura", "Centro");

    await go("/agents/isp/chat");
    await write(
      page,
      pick("Mensaje del cliente", "Customer's message"),
      "no tengo internet, dni 36647595",
    );
    await look("test-chat", "HTTP 200");

    await go("/conversations");
    await page.getByRole("link", { name: "no_connection_account_ok" }).click();
    await page.getByRole("log").locator("img").waitFor();
    await look("ticket", "no-internet");
    await page.getByRole("link", { name: "whatsapp" }).click();
    await tab(page, pick("Qué pensó la IA", "What the AI thought")).click();
    await look("failed-delivery", pick("No se entregó.", "Not delivered."));

    await go("/settings/members");
    await look("members", "nico@example.com");
    await go("/settings/keys");
    await lookInside("new-key", pick("Nueva clave", "New key"), "CRM");
    if (!process.env.CAUCE_SCREENSHOTS) return;

    // These are made of the same parts as the screens above.
    for (const route of ["isp", "isp/skills", "isp/knowledge", "sales/channels", "isp/voice"]) {
      await go(`/agents/${route}`);
      await page.getByRole("tabpanel").getByRole("button").first().waitFor();
      await inspect(page, route.replace("/", "-"));
    }
    for (const name of ["workspace", "keys", "secrets", "account"]) {
      await go(`/settings/${name}`);
      await page.getByRole("tabpanel").getByRole("button").first().waitFor();
      await inspect(page, name);
    }
  });
}
