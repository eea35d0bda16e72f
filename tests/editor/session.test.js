import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field, menuItem } from "../support/canvas.js";
import { editorSuite, inspect, PASSWORD } from "../support/editor.js";

const suite = editorSuite();

test("the first owner sets up, signs out and in, and an invited person joins", async () => {
  const page = await suite.open("/", { key: null });
  const inside = () => page.getByRole("heading", { name: "Flujos", exact: true }).waitFor();
  await field(page, "Clave de API").fill("not the key");
  await button(page, "Entrar").click();
  await page.getByText("Esa clave no es válida.").waitFor();

  await page.getByRole("link", { name: "Crea la primera cuenta" }).click();
  await field(page, "Tu nombre").fill("Olga");
  await field(page, "Correo").fill("olga@example.com");
  await field(page, "Contraseña").fill(PASSWORD);
  await field(page, "Clave del servidor").fill(suite.server.key);
  await inspect(page, "setup");
  await button(page, "Crear la cuenta").click();
  await inside();

  await page.getByRole("button", { name: "Tu cuenta" }).click();
  await menuItem(page, "Cerrar sesión").click();
  await field(page, "Correo").fill("olga@example.com");
  await field(page, "Contraseña").fill("not the password");
  await button(page, "Entrar").click();
  await page.getByText("El correo o la contraseña no coinciden.").waitFor();
  await inspect(page, "wrong-password");
  await field(page, "Contraseña").fill(PASSWORD);
  await button(page, "Entrar").click();
  await inside();

  const { url } = await suite.server.call("POST", "/v1/invitations", {
    email: "eva@example.com",
    role: "editor",
  });
  await page.goto(url);
  await field(page, "Tu nombre").fill("Eva");
  await field(page, "Contraseña").fill(PASSWORD);
  await button(page, "Aceptar la invitación").click();
  await page.getByRole("button", { name: /Tu cuenta.*Eva/ }).waitFor();
});

test("the language and theme outlast a reload, and the list loads no engine", async () => {
  const page = await suite.open("/flows");
  await button(page, "Tema oscuro").click();
  await button(page, "Idioma").click();
  await menuItem(page, "English").click();
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  const response = await page.reload();
  await page.getByText("Create your first flow").waitFor();
  assert.equal(await page.getAttribute("html", "data-mantine-color-scheme"), "dark");
  assert.match(
    response.headers()["content-security-policy"],
    /script-src 'self' 'wasm-unsafe-eval';/,
  );
  assert.deepEqual(
    loaded.filter((url) => /\.wasm$|Workbench/.test(url)),
    [],
  );

  await page.route("**/v1/flows", (route) => route.abort());
  await page.reload();
  await page.getByText("The server cannot be reached").waitFor();
  await inspect(page, "unreachable");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await page.getByText("Create your first flow").waitFor();
});
