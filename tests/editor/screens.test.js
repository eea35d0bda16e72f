// Every screen of the flows passes the accessibility check. With CAUCE_SCREENSHOTS set, each is
// also saved in both languages and both themes.
import { test } from "node:test";
import { button, field, menuItem, node, tab } from "../support/canvas.js";
import { editorSuite, inspect } from "../support/editor.js";
import { agent, billingTool, noInternet } from "./workspace.js";

const suite = editorSuite();

// The other tests check their screens in Spanish and light.
const LOOKS = process.env.CAUCE_SCREENSHOTS
  ? ["es", "en"].flatMap((language) => [
      [language, "light"],
      [language, "dark"],
    ])
  : [["en", "dark"]];

for (const [language, colorScheme] of LOOKS) {
  const pick = (spanish, english) => (language === "es" ? spanish : english);
  const open = (route, options) => suite.open(route, { language, colorScheme, ...options });

  test(`the screens are accessible in ${language}, ${colorScheme}`, async () => {
    await suite.server.install({
      tools: { get_customer: billingTool() },
      flows: [noInternet, { ...noInternet, maxTurns: 8 }],
      agents: [{ ...agent, flows: [noInternet.id] }],
    });
    let page = await open("/", { key: null });
    const look = (name) => inspect(page, `${name}-${colorScheme}`);
    await button(page, pick("Entrar", "Sign in")).waitFor();
    await look("sign-in");

    page = await open("/flows");
    await page.getByRole("link", { name: noInternet.name }).waitFor();
    await look("list");
    await button(page, pick("Nuevo flujo", "New flow")).click();
    await look("new-flow");
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: noInternet.name }).click();
    await node(page, "ask").click();
    await look("collect");
    await node(page, "lookup").click();
    await look("action");
    await node(page, "pay").click();
    await field(page, pick("Mensaje", "Message")).press("Control+End");
    await page.keyboard.type(" {{cus");
    await page.getByRole("option").first().waitFor();
    await look("completion");
    await page.keyboard.press("Enter");
    await page.keyboard.type(".name");
    await page.keyboard.press("Escape");
    await button(page, pick("Volver al flujo", "Back to the flow")).click();
    await tab(page, "Variables").click();
    await page.getByRole("button", { name: /^documento/ }).click();
    await look("variables");

    await button(page, pick("Simular", "Simulate")).click();
    await button(page, "no tengo internet").click();
    await page.getByRole("textbox").fill("es el 20-36647595-1");
    await page.keyboard.press("Enter");
    await look("simulator");
    await tab(page, pick("Datos", "Data")).click();
    await look("data");

    await button(page, pick("Publicar", "Publish")).click();
    await page.locator("ins").first().waitFor();
    await look("publish");
    await page.keyboard.press("Escape");
    await button(page, pick("Más acciones", "More actions")).click();
    await menuItem(page, pick("Historial", "History")).click();
    await page.locator("ins").first().waitFor();
    await look("history");
  });
}
