// Drives the editor in Chromium.
import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import axe from "axe-core";
import { launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

export const PASSWORD = "a long enough password";

const SCREENSHOTS = process.env.CAUCE_SCREENSHOTS;
const faults = [];

/**
 * One server and one browser for a test file. Pages close after each test, which fails if one of
 * them threw or broke the content security policy.
 */
export function editorSuite(serverOptions) {
  const contexts = [];
  const suite = { open, addMember };

  suite.started = Promise.all([startServer(serverOptions), launchBrowser()]).then((both) => {
    [suite.server, suite.browser] = both;
  });
  before(() => suite.started);
  afterEach(async (t) => {
    const last = contexts.at(-1)?.pages().at(-1);
    if (SCREENSHOTS && !t.passed)
      await last?.screenshot({ path: join(SCREENSHOTS, "failure.png") });
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    if (faults.length > 0) assert.fail(faults.splice(0).join("\n\n"));
  });
  after(() => Promise.all([suite.browser?.close(), suite.server?.stop()]));

  /** Opens a route (or a whole address) with the owner's key, another `key`, or none if null. */
  async function open(route, { key = suite.server.key, email, language = "es", ...options } = {}) {
    const context = await suite.browser.newContext({
      locale: language === "es" ? "es-AR" : "en-US",
      timezoneId: "America/Argentina/Buenos_Aires",
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    contexts.push(context);
    context.setDefaultTimeout(Number(process.env.CAUCE_PATIENCE_MS ?? 60_000));
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    if (email) {
      await context.request.post(`${suite.server.url}/v1/session`, {
        data: { email, password: PASSWORD },
        headers: { "cauce-workspace": "main" },
        failOnStatusCode: true,
      });
    } else if (key) {
      await page.goto(`${suite.server.url}/#/key/${key}`);
      await page.getByRole("navigation").waitFor();
    }
    await page.goto(URL.canParse(route) ? route : `${suite.server.url}/#${route}`);
    return page;
  }

  /** Makes an account with that role, for `open(route, await addMember(…))`. */
  async function addMember(name, role) {
    const email = `${name.toLowerCase()}@example.com`;
    const { token } = await suite.server.call("POST", "/v1/invitations", { email, role });
    await suite.server.call("POST", "/v1/invitations/accept", { token, name, password: PASSWORD });
    return { email };
  }

  return suite;
}

/** Picks an option of a select or a multi-select by their labels. */
export async function choose(scope, label, option) {
  const field = scope.getByRole("combobox", { name: label, exact: true }).last();
  await field.click();
  await field.page().getByRole("option", { name: option }).first().click();
}

/** Sends a message from the test chat or the inbox. */
export async function write(page, label, text) {
  await page.getByRole("textbox", { name: label }).fill(text);
  await page.keyboard.press("Enter");
}

/**
 * Fails the test on any serious accessibility violation. With CAUCE_SCREENSHOTS set to a folder, it also
 * saves the screen there at two widths.
 */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    const finite = document
      .getAnimations()
      .filter((a) => a.effect.getTiming().iterations < Infinity);
    await Promise.allSettled(finite.map((animation) => animation.finished));
    return (await window.axe.run({ resultTypes: ["violations"] })).violations;
  });
  if (SCREENSHOTS) await photograph(page, name, SCREENSHOTS);
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  faults.push(...serious.map((violation) => `${name}: ${violation}`));
}

async function photograph(page, name, folder) {
  await mkdir(folder, { recursive: true });
  const language = await page.getAttribute("html", "lang");
  const original = page.viewportSize();
  for (const size of [{ width: 1920, height: 1080 }, original]) {
    await page.setViewportSize(size);
    await page.screenshot({ path: join(folder, `${name}-${language}-${size.width}.png`) });
  }
}
