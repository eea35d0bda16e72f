import assert from "node:assert/strict";
import { test } from "node:test";
import { button } from "../support/canvas.js";
import { editorSuite } from "../support/editor.js";
import { agent } from "./workspace.js";

const suite = editorSuite();

const LANGUAGES = {
  es: {
    locale: "es-AR",
    words: {
      add: "Nuevo flujo",
      create: "Crear",
      sound: "Sin problemas",
      publish: "Publicar",
      back: "Volver a los flujos",
    },
    talks: {
      "Enviar un link": [["quiero pagar mi factura"], /example\.com\/pagos/],
      "Derivar con motivo": [["me cobraron dos veces", "15 mil"], /administración/],
      "Consultar al cliente y decidir": [["cuánto debo", "30.111.222"], /Ana.*\$15\.400,00/],
    },
  },
  en: {
    locale: "en-US",
    words: {
      add: "New flow",
      create: "Create",
      sound: "No problems",
      publish: "Publish",
      back: "Back to the flows",
    },
    talks: {
      "Send a link": [["where can I pay"], /example\.com\/pay/],
      "Escalate with a reason": [["I was charged twice", "150"], /billing/],
      "Look up the customer and decide": [["what is my balance", "28555666"], /Luis.*up to date/],
    },
  },
};

for (const [language, { locale, words, talks }] of Object.entries(LANGUAGES)) {
  test(`each starter, in ${language}, is published as created and serves a customer`, async () => {
    await suite.server.install({ agents: [{ ...agent, id: language, name: locale, locale }] });
    const page = await suite.open("/flows", { language });
    for (const [starter, [messages, answer]] of Object.entries(talks)) {
      await button(page, words.add).click();
      await page.getByRole("radio", { name: starter }).click();
      await button(page, words.create).click();
      await page.getByText(words.sound).waitFor();
      await button(page, words.publish).click();
      await page.getByRole("checkbox", { name: locale }).check();
      await button(page.getByRole("dialog"), words.publish).click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
      await button(page, words.back).click();

      let reply;
      for (const message of messages) reply = await suite.server.say(language, starter, message);
      assert.match(reply.messages[0]?.text ?? "", answer, starter);
    }
    for (const { id } of (await suite.server.call("GET", "/v1/flows")).items) {
      const { unreached } = await suite.server.call("POST", "/v1/explore", { flow: id });
      assert.deepEqual(unreached, [], id);
    }
  });
}
