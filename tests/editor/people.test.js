// An owner runs the server: its workspaces and the people in them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field, menuItem } from "../support/canvas.js";
import { choose, editorSuite, inspect, PASSWORD } from "../support/editor.js";
import { eventually } from "../support/server.js";
import { billingTool, noInternet } from "./workspace.js";

const suite = editorSuite();
const openMenu = (page) => page.getByRole("button", { name: "Tu cuenta" }).click();

test("a workspace is created, starts empty, and is switched from", async () => {
  await suite.server.install({ tools: { get_customer: billingTool() }, flows: [noInternet] });
  const page = await suite.open("/flows", await suite.addMember("Olga", "owner"));
  await openMenu(page);
  await menuItem(page, "Nuevo espacio de trabajo").click();
  await field(page, "Nombre").fill("Sucursal Sur");
  await inspect(page, "new-workspace-dialog");
  await button(page, "Crear").click();
  await page.getByText("Crea tu primer flujo").waitFor();
  await page.reload();
  await page.getByRole("button", { name: "Sucursal Sur" }).click();
  await menuItem(page, "Cauce").click();
  await page.getByRole("link", { name: noInternet.name }).waitFor();
});

test("a member gets another role and a new password, and is removed", async () => {
  const { email } = await suite.addMember("Nico", "viewer");
  const signIn = async (password) => {
    const headers = { "cauce-workspace": "main" };
    const body = { email, password };
    return (await suite.server.request("POST", "/v1/session", { key: null, headers, body })).status;
  };
  const nico = async () =>
    (await suite.server.call("GET", "/v1/members")).items.find((it) => it.email === email);

  const page = await suite.open("/settings/members");
  await choose(page, "Rol de Nico", "Editor");
  await eventually(async () => assert.equal((await nico()).role, "editor"));

  await button(page, "Restablecer la contraseña de Nico").click();
  await button(page, "Restablecer").click();
  const password = await field(page, "Contraseña nueva").inputValue();
  await inspect(page, "reset-dialog");
  assert.deepEqual([await signIn(PASSWORD), await signIn(password)], [401, 200]);
  await button(page, "Listo").click();

  await button(page, "Eliminar «Nico»").click();
  await button(page, "Eliminar").click();
  await page.getByText(email).waitFor({ state: "hidden" });
  assert.equal(await nico(), undefined);
});
