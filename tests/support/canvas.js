// Gestures on the editor's canvas and its panels, with the page in Spanish.

export const node = (page, id) => page.locator(`.react-flow__node[data-id="${id}"]`);
export const properties = (page) => page.getByRole("complementary", { name: "Propiedades" });
export const simulator = (page) => page.getByRole("complementary", { name: "Simular" });
export const problems = (page) => page.getByRole("region", { name: "Problemas" });

const named = (role) => (scope, name) => scope.getByRole(role, { name, exact: true });
export const button = named("button");
export const field = named("textbox");
export const tab = named("tab");
export const menuItem = named("menuitem");

export async function centerOf(locator) {
  await locator.hover({ trial: true });
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

/** The middle of an output's handle. `output` is a field, such as `ok` or `branches.0.next`. */
export const handle = (page, id, output) =>
  centerOf(node(page, id).locator(`[data-handleid="${output}"]`));

/** Types a name in a picker and takes its first choice, which may be to create it. */
export async function pick(scope, label, name) {
  await scope.getByRole("combobox", { name: label, exact: true }).fill(name);
  await scope.page().getByRole("option", { name }).first().click();
}

export async function rename(page, label, name) {
  await field(properties(page), label).fill(name);
  await page.keyboard.press("Enter");
}

export async function say(page, ...messages) {
  for (const message of messages) {
    await field(simulator(page), "Mensaje del cliente").fill(message);
    await page.keyboard.press("Enter");
  }
}

/** The ids of the nodes that are lit. */
export const litNodes = (page) =>
  page
    .locator(".react-flow__node:has([data-visit]:not([data-visit=never]))")
    .evaluateAll((nodes) => nodes.map(({ dataset }) => dataset.id).sort());

export const nodeIds = (page) =>
  page.locator(".react-flow__node").evaluateAll((nodes) => nodes.map(({ dataset }) => dataset.id));
