import assert from "node:assert/strict";
import { test } from "node:test";
import { editorSuite, inspect } from "../support/editor.js";

const suite = editorSuite();

test("a long list of documents is drawn a part at a time, and searched whole", async () => {
  for (const name of [...Array(60).keys(), "zona-córdoba"]) {
    await suite.server.call("PUT", `/v1/knowledge/${name}.md`, "Hola.");
  }
  const page = await suite.open("/resources/knowledge");
  const names = page.locator("[data-opens]");
  const more = page.getByRole("button", { name: "Ver más (11)" });
  await more.waitFor();
  assert.equal(await names.count(), 50);

  await page.getByRole("searchbox").fill("CORDOBA");
  await more.waitFor({ state: "detached" });
  assert.deepEqual(await names.allTextContents(), ["zona-córdoba.md"]);
  await inspect(page, "documents-searched");

  await page.getByRole("searchbox").clear();
  await more.click();
  await more.waitFor({ state: "detached" });
  assert.equal(await names.count(), 61);
});
