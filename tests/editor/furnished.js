// A workspace with something on every screen, and the outside services that it talks to.
import { readFileSync } from "node:fs";
import { Telegram } from "../mocks/telegram.js";
import { WhatsApp } from "../mocks/whatsapp.js";
import { eventually, startMock } from "../support/server.js";
import { agent, billingTool, customer, everyNode, noInternet, startModel } from "./workspace.js";

const example = (path) =>
  JSON.parse(readFileSync(new URL(`../../examples/isp/${path}.json`, import.meta.url)));

const hours = {
  mon: ["09:00-13:00", "16:00-20:00"],
  tue: ["21:00-02:00"],
  holidays: ["2027-12-25"],
};
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Gives a function that stops the services. */
export async function furnish({ server, addMember }) {
  const billing = await startMock(() => ({ body: { ...customer, invoices: [] } }));
  const down = await startMock(() => ({ status: 503 }));
  const telegram = await new Telegram().start();
  const whatsapp = await new WhatsApp().start();
  const model = await startModel({
    reading: { flow: "no-internet", act: "answer", values: [] },
    wording: ["Lamento que estés sin servicio. ¿Me pasas el DNI del titular?"],
  });
  const put = (path, body) => server.call("PUT", `/v1/${path}`, body);
  const asking = structuredClone(noInternet);
  asking.nodes.ask.ask = "Pedir un dato que identifique la cuenta";

  await put("knowledge/planes.md", "# Planes\n\nEl plan de 300 megas cuesta $20.000 por mes.");
  await put("skills/mudanza", "# Mudanza\n\nEl cliente se muda.\n\nPide la dirección nueva.");
  await put("datasets/cobertura", "zona,fibra\nCentro,sí\nNorte,no\n");
  await server.install({
    secrets: {
      ...whatsapp.secrets,
      ...telegram.secrets,
      HOOK: `whsec_${btoa("a".repeat(32))}`,
      MODEL: "the-model-key",
    },
    tools: {
      get_customer: billingTool(billing.url),
      ver_cobertura: { kind: "dataset", dataset: "cobertura" },
      abrir_reclamo: { kind: "http", method: "POST", url: `${billing.url}/claims` },
    },
    flows: [noInternet, asking, example("flows/payment-link")],
    agents: [
      { ...agent, hours, flows: [noInternet.id], knowledge: ["planes.md"] },
      { ...agent, id: "sales", name: "Ventas", model: model.settings, flows: [noInternet.id] },
    ],
  });
  await put(`flows/${everyNode.id}`, everyNode);
  await put("channels/whatsapp", {
    format: 1,
    agent: "isp",
    burstMs: 0,
    service: whatsapp.service,
  });
  await put("channels/telegram", { format: 1, agent: "isp", service: telegram.service });
  await put("settings", {
    webhooks: [{ url: down.url, secret: "{{secrets.HOOK}}", events: ["ticket.opened"] }],
  });
  await server.call("POST", "/v1/keys", { name: "CRM", scopes: ["chat", "conversations"] });
  await server.call("POST", "/v1/invitations", { email: "nico@example.com", role: "editor" });
  await addMember("Alba", "owner");
  await addMember("Vera", "viewer");

  await server.say("isp", "ana", "no tengo internet", { identity: { name: "Ana Ruiz" } });
  await server.say("isp", "ana", "20-36647595-1");
  const attachments = [{ name: "router.png", mediaType: "image/png", data: PIXEL }];
  await server.say("isp", "ana", "la luz está en rojo", { attachments });

  whatsapp.webhookUrl = `${server.url}/channels/main/whatsapp`;
  await whatsapp.post(whatsapp.text(1, "no tengo internet"));
  await eventually(() => whatsapp.post(whatsapp.undelivered(whatsapp.delivered(1)[0], 131026)));

  return () =>
    Promise.all([billing, down, telegram, whatsapp, model].map((service) => service.stop()));
}
