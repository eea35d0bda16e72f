// The canvas and its forms, in the playground: served as plain files, from a folder of a static host.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import {
  button,
  centerOf,
  drag,
  field,
  litNodes,
  menuItem,
  node,
  nodeIds,
  pick,
  problems,
  properties,
  rename,
  say,
  simulator,
  tab,
} from "../support/canvas.js";
import { choose, editorSuite, inspect } from "../support/editor.js";
import { eventually, startMock } from "../support/server.js";

const DIST = process.env.CAUCE_DIST ?? join(import.meta.dirname, "../../dist");
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

const suite = editorSuite();
const host = await startMock(({ url }) =>
  readFile(join(DIST, url.replace("/demo/", "www/"))).then(
    (body) => ({ body, headers: { "content-type": TYPES[extname(url)] ?? "font/woff2" } }),
    () => ({ status: 404 }),
  ),
);
after(host.stop);

async function openPlayground() {
  const page = await suite.open(`${host.url}/demo/playground.html`, { key: null });
  await node(page, "inicio").waitFor();
  return page;
}

async function exported(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Exportar").click(),
  ]);
  return JSON.parse(await readFile(await download.path(), "utf8"));
}

test("the playground simulates offline, with a memory, and keeps its work", async () => {
  const page = await openPlayground();
  await page.context().setOffline(true);
  await say(page, "cuánto debo", "30111222");
  await simulator(page).getByText("Hola, Ana. Tienes un saldo pendiente de $15.400,00.").waitFor();
  await inspect(page, "playground");

  await tab(page, "Datos").click();
  const memory = page.getByRole("group", { name: "Memoria del cliente" });
  await choose(memory, "Agregar un dato", "documento");
  await field(memory, "documento").fill("28555666");
  await tab(page, "Chat").click();
  await simulator(page).getByText("(de la memoria)").waitFor();

  await page.context().setOffline(false);
  await page.reload();
  await simulator(page).getByText("(de la memoria)").waitFor();
  assert.deepEqual(
    host.requests.filter(({ url }) => !url.startsWith("/demo/")),
    [],
  );
});

test("nodes are moved, copied, removed and renamed, and each step is undone", async () => {
  const page = await openPlayground();
  await button(simulator(page), "Cerrar").click();
  const original = await exported(page);

  const from = await centerOf(node(page, "fallo"));
  await drag(page, from, { x: from.x + 60, y: from.y + 20 });
  assert.ok((await exported(page)).layout.fallo[0] > original.layout.fallo[0]);

  await node(page, "debe").click();
  await node(page, "fin").click({ modifiers: ["Control"] });
  await page.keyboard.press("Control+C");
  await page.keyboard.press("Control+V");
  await node(page, "debe_2").waitFor();
  assert.equal((await exported(page)).nodes.debe_2.next, "fin_2");
  await page.keyboard.press("Delete");
  await node(page, "debe_2").waitFor({ state: "detached" });

  // By keyboard alone: select a node, and send one of its outputs elsewhere.
  await node(page, "consultar").focus();
  await page.keyboard.press("Enter");
  await page.getByRole("combobox", { name: "Salida error" }).fill("sin_doc");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await problems(page).getByRole("button", { name: "fallo" }).waitFor();

  await button(page, "Volver al flujo").click();
  await tab(page, "Variables").click();
  await page.getByRole("button", { name: /^cuentas/ }).click();
  await rename(page, "Nombre", "filas");
  const renamed = await exported(page);
  assert.doesNotMatch(JSON.stringify(renamed), /cuentas/);
  assert.equal(renamed.nodes.consultar.error, "sin_documento");

  for (let step = 0; step < 5; step++) await page.keyboard.press("Control+Z");
  assert.deepEqual(await exported(page), original);
  for (let step = 0; step < 5; step++) await page.keyboard.press("Control+Shift+Z");
  assert.deepEqual(await exported(page), renamed);
});

test("the forms write options, nested conditions and assignments", async () => {
  const page = await openPlayground();
  const form = properties(page);
  const add = (type) => button(page.getByRole("region", { name: "Paleta de nodos" }), type).click();
  await button(page, "Plantillas").click();
  await page.getByRole("menuitem", { name: "Lienzo vacío" }).click();
  await button(simulator(page), "Cerrar").click();
  assert.deepEqual(await nodeIds(page), ["inicio"]);

  await add("Preguntar");
  await pick(form, "Variable", "plan");
  await field(form, "Pregunta").fill("¿Qué plan?");
  await form.getByText("Fijas").click();
  await field(form, "Opción 1: Texto").fill("Hogar");
  await field(form, "Opción 2: Texto").fill("Empresa");
  await field(form, "Opción 2: Valor").fill("pro");
  await inspect(page, "options");

  await add("Condición");
  await field(form, "Dato").fill("plan");
  await field(form, "Valor").fill("pro");
  await button(form, "Grupo").click();
  await field(form, "Dato").nth(1).fill("open");
  await form.getByText("Sí", { exact: true }).click();
  await field(form, "Dato").nth(2).fill("plan | upper");
  await field(form, "Valor").last().pressSequentially("1.05");
  await button(form, "Opciones de la regla").last().click();
  await menuItem(page, "Invertir: que no se cumpla").click();
  await inspect(page, "nested-condition");

  await add("Asignar");
  await pick(form, "Agregar una variable", "saludo");
  await field(form, "saludo").pressSequentially("Plan {{pl");
  await page.getByRole("option", { name: "plan" }).click();
  await page.keyboard.type(" | upp");
  await page.getByRole("option", { name: "upper" }).click();

  await add("Responder");
  await field(form, "Mensaje").fill("{{saludo}} {{nombre}}");
  await button(problems(page), "Declararla").click();

  const { variables, nodes } = await exported(page);
  assert.deepEqual(Object.keys(variables), ["plan", "saludo", "nombre"]);
  assert.deepEqual(nodes.preguntar.options, [
    { label: "Hogar" },
    { label: "Empresa", value: "pro" },
  ]);
  assert.deepEqual(nodes.asignar.values, { saludo: "Plan {{plan | upper}}" });
  assert.deepEqual(nodes.condición.branches[0].if, {
    and: [
      { var: "plan", op: "eq", value: "pro" },
      {
        or: [
          { var: "open", op: "eq", value: true },
          { not: { var: "plan | upper", op: "eq", value: 1.05 } },
        ],
      },
    ],
  });

  await button(page, "Simular").click();
  await say(page, "hola");
  await button(simulator(page), "Empresa").click();
  await simulator(page).getByRole("log").getByText("Plan PRO").waitFor();
  assert.deepEqual(await litNodes(page), [
    "asignar",
    "condición",
    "inicio",
    "preguntar",
    "responder",
  ]);
});

test("a node that is added never lands under the minimap", async () => {
  const page = await openPlayground();
  await button(simulator(page), "Cerrar").click();
  const palette = page.getByRole("region", { name: "Paleta de nodos" });
  await button(palette, "Responder").click();
  const [added, map] = [node(page, "responder"), page.locator(".react-flow__minimap")];
  const from = await centerOf(added);
  await drag(page, from, { x: (await centerOf(map)).x - 70, y: (await map.boundingBox()).y - 150 });
  await button(palette, "Acción").click();
  await eventually(async () => {
    const { y, height } = await node(page, "acción").boundingBox();
    assert.ok(y + height <= (await map.boundingBox()).y);
  }, 20_000);
});
