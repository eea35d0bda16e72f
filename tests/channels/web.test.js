// The web chat: its two calls, and the widget in Chromium on a site of another origin.

import assert from "node:assert/strict";
import { createHmac, randomUUID } from "node:crypto";
import { after, describe, test } from "node:test";
import { seconds } from "../mocks/channel.js";
import { launchBrowser } from "../support/browser.js";
import { eventually, startMock } from "../support/server.js";
import { ASK_DOCUMENT, HANDOFF, PIXEL, RECEIPT, startWorkspace } from "./workspace.js";

const SECRET = "the-site-and-cauce-share-this-secret";
const MESSAGES = "/channels/main/web/messages";

const [workspace, browser] = await Promise.all([startWorkspace(), launchBrowser()]);
const { server } = workspace;
const site = await startMock(({ url }) => {
  const { lang = "es", token = "" } = Object.fromEntries(new URL(url, site.url).searchParams);
  const policy = `default-src 'none'; script-src ${server.url}; connect-src ${server.url}; img-src ${server.url}`;
  const script = `<script src="${server.url}/widget.js" data-channel="main/web" data-token="${token}" async></script>`;
  const headers = { "content-type": "text/html", "content-security-policy": policy };
  return { headers, body: `<!doctype html><html lang="${lang}"><title>Site</title>${script}` };
});
after(() => Promise.all([browser.close(), site.stop(), workspace.stop()]));

await server.install({ secrets: { SITE: SECRET } });
const service = { kind: "web", origins: [site.url], identitySecret: "{{secrets.SITE}}" };
await server.call("PUT", "/v1/channels/web", { format: 1, agent: "isp", burstMs: 0, service });

function sign(claims, secret = SECRET) {
  const parts = [
    { alg: "HS256", typ: "JWT" },
    { exp: seconds() + 3600, ...claims },
  ];
  const signed = parts
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

const write = (key, body) =>
  server.request("POST", MESSAGES, { key, body: { id: randomUUID(), ...body } });
const read = async (key) => (await server.request("GET", MESSAGES, { key })).body.items;
const answer = (key) => eventually(async () => (await read(key))[1].text);

describe("the web chat's calls", { concurrency: true }, () => {
  test("only the site's signature gives an identity or someone's history", async () => {
    const ana = { sub: "ana", phone: "+5491155550001" };
    await write(sign(ana), { text: "consultar mi teléfono" });
    assert.equal(await answer(sign(ana)), "Tu número es +5491155550001.");

    for (const key of [sign(ana, "another secret"), sign({ ...ana, exp: 1 }), "user-ana", null]) {
      assert.equal((await server.request("GET", MESSAGES, { key })).status, 401);
    }
    const visitor = randomUUID();
    for (const claim of [{ customer: "user-ana" }, { identity: ana }]) {
      assert.equal((await write(visitor, { text: "hola", ...claim })).status, 400);
    }
    assert.deepEqual(await read(visitor), []);
    await write(visitor, { text: "consultar mi teléfono" });
    assert.equal(await answer(visitor), "¿Cuál es tu número?");
  });

  test("a message sent twice is read once", async () => {
    const [visitor, message] = [randomUUID(), { id: "1", text: "no tengo internet" }];
    await Promise.all([write(visitor, message), write(visitor, message)]);
    assert.equal(await answer(visitor), ASK_DOCUMENT);
    assert.equal((await read(visitor)).length, 2);
  });

  test("a tap on an option that was never offered chooses nothing", async () => {
    const visitor = randomUUID();
    await write(visitor, { text: "cambiar de plan" });
    await answer(visitor);
    const { id } = (await read(visitor))[1];
    await write(visitor, { text: "?", tap: { message: id, option: 99 } });
    await eventually(async () => assert.equal((await read(visitor))[3].options.length, 3));
  });

  test("a flow started for a user is there when they come", async () => {
    const start = { id: "1", customer: "user-cy", flow: "reminder", variables: { amount: 5 } };
    await server.call("POST", "/v1/channels/web/runs", start);
    assert.equal((await read(sign({ sub: "cy" })))[0].text, "Debés 5. ¿Pagás hoy?");
  });

  test("another site, an oversized message and a flood are refused", async () => {
    const key = randomUUID();
    const headers = { origin: "https://elsewhere.example" };
    assert.equal((await server.request("GET", MESSAGES, { key, headers })).status, 403);
    assert.equal((await write(key, { text: "a".repeat(4001) })).status, 413);
    // Twice the limit, since the count starts again each minute.
    const statuses = [];
    while (statuses.length < 62 && !statuses.includes(429))
      statuses.push((await write(key, { text: " " })).status);
    assert.deepEqual([...new Set(statuses)], [400, 429]);
  });

  test("a page can read every refusal, but nothing else of the server", async () => {
    const key = randomUUID();
    const refusals = [
      [400, "POST", MESSAGES, "{"],
      [400, "GET", `${MESSAGES}?after=x`],
      [404, "GET", "/channels/main/missing/messages"],
      [405, "DELETE", MESSAGES],
      [413, "POST", MESSAGES, " ".repeat(14 << 20)],
    ];
    for (const [expected, method, path, body] of refusals) {
      const { status, headers } = await server.request(method, path, { key, body });
      assert.deepEqual([status, headers.get("access-control-allow-origin")], [expected, "*"]);
    }
    const { headers } = await server.request("GET", `/v1/agents?next=${MESSAGES}`);
    assert.equal(headers.get("access-control-allow-origin"), null);
  });

  test("an uploaded page is served as a download, and only by its own link", async () => {
    const visitor = randomUUID();
    const attachments = [{ name: "señal.html", mediaType: "text/html", data: btoa("<b>hola</b>") }];
    await write(visitor, { text: "", attachments });
    const [{ files }] = await read(visitor);
    const link = `${server.url}/channels/main/web/${files[0].url}`;
    const response = await fetch(link);
    assert.equal(await response.text(), "<b>hola</b>");
    const disposition = "attachment; filename*=UTF-8''se%C3%B1al%2Ehtml";
    assert.equal(response.headers.get("content-disposition"), disposition);
    assert.match(response.headers.get("content-security-policy"), /sandbox/);
    assert.equal((await fetch(link.replace(/files\/.{8}/, "files/AQAAAAAA"))).status, 404);
  });
});

async function visit(context, query = "") {
  const page = await browser.newPage();
  context.after(() => page.close());
  page.setDefaultTimeout(60_000);
  await page.goto(`${site.url}/?${query}`);
  const log = page.getByRole("log");
  return {
    page,
    log,
    open: () => page.getByRole("button", { name: /Abrir el chat|Open the chat/ }).click(),
    sees: (text) => log.getByText(text, { exact: true }).waitFor(),
    async type(text) {
      await page.getByRole("textbox").fill(text);
      await page.keyboard.press("Enter");
    },
  };
}

describe("the widget", () => {
  test("options are buttons, text stays text, and history survives a reload", async (context) => {
    const { page, log, open, sees, type } = await visit(context);
    await open();
    await type("elegir domicilio");
    await page.getByRole("button", { name: "2. Casa" }).click();
    await sees("Elegiste la opción 2.");
    assert.equal(await log.getByRole("button").count(), 0);
    await type("quiero pagar <img src=x>");
    await sees(ASK_DOCUMENT);

    await page.reload();
    await open();
    await sees("quiero pagar <img src=x>");
    await type("30111222");
    assert.equal(await log.getByRole("link").getAttribute("href"), "https://pay.example/30111222");
    assert.equal(await log.locator("img").count(), 0);
  });

  test("dots show while the answer is on its way", async (context) => {
    const { log, open, sees, type } = await visit(context);
    const { promise, resolve } = Promise.withResolvers();
    workspace.provider.hold = promise;
    await open();
    await type("no tengo internet, dni 30111223");
    await log.locator(".typing").waitFor().finally(resolve);
    await sees("Cuenta 30111223 al día.");
    assert.ok(await log.locator(".typing").isHidden());
  });

  test("images and documents go both ways", async (context) => {
    const { page, log, open, type } = await visit(context);
    await open();
    for (const [round, { name, mediaType, bytes }] of [PIXEL, RECEIPT].entries()) {
      await type("enviar comprobante");
      await log.getByText("Mandame el archivo.").nth(round).waitFor();
      await page
        .locator("input[type=file]")
        .setInputFiles({ name, mimeType: mediaType, buffer: bytes });
      await page.getByRole("button", { name: "Enviar" }).click();
      const href = await log.locator(".bot a").nth(round).getAttribute("href");
      assert.ok(bytes.equals(Buffer.from(await (await fetch(href)).arrayBuffer())));
    }
    const width = () => log.locator(".bot img").evaluate((image) => image.naturalWidth);
    await eventually(async () => assert.equal(await width(), 1));
  });

  test("a reply from staff reaches a closed chat, and signing out hides it", async (context) => {
    const { page, log, open, sees, type } = await visit(
      context,
      `lang=en&token=${sign({ sub: "bo" })}`,
    );
    await open();
    await type("no tengo internet");
    await sees(ASK_DOCUMENT);
    await type("40400001");
    await sees(HANDOFF);
    await page.keyboard.press("Escape");
    const { id } = await workspace.ticket("web", "user-bo");
    await server.call("POST", `/v1/tickets/${id}/replies`, { id: "1", text: "Lo reviso yo." });
    await page.getByRole("button", { name: "Open the chat (unread messages: 1)" }).waitFor();
    await page.keyboard.press("Enter");
    await sees("Lo reviso yo.");
    await page.evaluate(() => window.Cauce.identify());
    assert.equal(await log.textContent(), "");
  });

  test("a message typed while the server is down is not lost", async (context) => {
    const { page, open, sees, type } = await visit(context);
    await open();
    await server.kill();
    await type("no tengo internet");
    const retry = page.getByRole("button", { name: "No se envió. Reintentar" });
    await retry.waitFor();
    await server.restart();
    await retry.click();
    await sees(ASK_DOCUMENT);
  });
});
