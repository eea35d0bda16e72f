// Drives the editor in Chromium.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import axe from "axe-core";
import { launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

export const PASSWORD = "a long enough password";

export const SCREENSHOTS = process.env.CAUCE_SCREENSHOTS;
const faults = [];

/**
 * One server and one browser for a test file. Pages close after each test, which fails if one of
 * them threw or broke the content security policy.
 */
export function editorSuite(serverOptions, browserOptions) {
  const contexts = [];
  const suite = { open, addMember };

  suite.started = Promise.all([startServer(serverOptions), launchBrowser(browserOptions)]).then(
    (both) => {
      [suite.server, suite.browser] = both;
    },
  );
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
    await context.addInitScript(ageBrowser);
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

/** Takes away what the browsers of early 2024 lack. */
function ageBrowser() {
  for (const name of ["toBase64", "toHex"]) delete Uint8Array.prototype[name];
  for (const name of ["intersection", "symmetricDifference"]) delete Set.prototype[name];
  delete Blob.prototype.bytes;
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

const WIDE = { width: 1920, height: 1080 };
const NARROW = { width: 1280, height: 800 };
const CANVAS_REFIT_MS = 150;
const LOOKS = [
  ["en", "light", WIDE],
  ["es", "dark", WIDE],
  ["en", "dark", NARROW],
  ["es", "light", NARROW],
];

/**
 * Fails the test on any serious accessibility violation. With CAUCE_SCREENSHOTS set to a folder, it also
 * saves the screen there in both languages, at two widths.
 */
export async function inspect(page, name) {
  await page.evaluate(axe.source);
  await settled(page);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  faults.push(...serious.map((violation) => `${name}: ${violation}`));
  if (SCREENSHOTS) await photograph(page, name);
}

const settled = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const finite = document
      .getAnimations()
      .filter((animation) => animation.effect.getTiming().iterations < Infinity);
    await Promise.allSettled(finite.map((animation) => animation.finished));
  });

async function photograph(page, name) {
  const original = await page.evaluate(() => [
    document.documentElement.lang,
    matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
    { width: innerWidth, height: innerHeight },
  ]);
  for (const [language, colorScheme, viewport] of LOOKS) {
    await dress(page, language, colorScheme, viewport);
    await page.screenshot({ path: join(SCREENSHOTS, `${name}-${language}-${viewport.width}.png`) });
  }
  await dress(page, ...original);
}

/** Changes the language as another tab would, so that whatever is open stays open. */
async function dress(page, language, colorScheme, viewport) {
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize(viewport);
  await page.evaluate((language) => {
    const key = "cauce.language";
    localStorage.setItem(key, JSON.stringify({ state: { language }, version: 1 }));
    dispatchEvent(new StorageEvent("storage", { key }));
  }, language);
  await page.waitForTimeout(CANVAS_REFIT_MS);
  await settled(page);
}
