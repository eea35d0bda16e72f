// The editor in Chromium. Each figure is the CPU of the page's main thread.

import { launchBrowser } from "../../tests/support/browser.js";
import { AGENT } from "./inputs.js";
import { crowd, regular, served } from "./served.js";
import { timed } from "./world.js";

async function signedIn(world) {
  const [server, browser] = await Promise.all([world.get(served), launchBrowser()]);
  world.onClose(() => browser.close());
  const page = await browser.newPage({ locale: "es-AR", reducedMotion: "reduce" });
  await page.goto(`${server.url}/#/key/${server.key}`);
  await page.getByRole("link", { name: "account" }).waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  async function cpu() {
    await page.evaluate(() => new Promise(requestIdleCallback));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  }
  return { page, cpu, go: (route) => page.goto(`${server.url}/#${route}`) };
}

/** Goes from another screen to `route`, and then through `steps`. */
async function open(world, route, steps) {
  const { page, cpu, go } = await world.get(signedIn);
  await go("/calls");
  await page.getByRole("heading", { name: "Llamadas" }).waitFor();
  return timed(cpu, () => go(route).then(() => steps(page)));
}

/** By selector, since finding a role would cost the page more than drawing it. */
const shows = (selector, hasText) => (page) =>
  page.locator(selector, { hasText }).first().waitFor({ state: "attached" });

export const editor = {
  "nodes: open the flow": (world) => open(world, "/flows/large", shows(".react-flow__node")),
  "flows: open the list": (world) => open(world, "/flows", shows("a", "account")),
  "passages: open an agent's documents": (world) =>
    open(world, `/agents/${AGENT}`, async (page) => {
      await page.locator("[role=tab]", { hasText: "Conocimiento" }).click();
      await shows("[aria-label*='manual-0']")(page);
    }),
  async "messages: open the conversation"(world) {
    const { conversation } = await world.get(regular);
    return open(world, `/conversations/${conversation}`, shows("[role=log]", world.zones.zone));
  },
  async "conversations: open the list"(world) {
    await world.get(crowd);
    return open(world, "/conversations", async (page) => {
      await page.getByRole("combobox", { name: "Qué mostrar" }).click();
      await page.getByRole("option", { name: "Todas las conversaciones" }).click();
      await shows("a[href*='conversations/']")(page);
    });
  },
};
