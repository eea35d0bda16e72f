// The workspace that the editor's tests start from.
import { readFileSync } from "node:fs";

export const noInternet = JSON.parse(
  readFileSync(new URL("../cases/no-internet.flow.json", import.meta.url)),
);

export const customer = {
  name: "Ana",
  pay_link: "https://example.com/pagar/81",
  invoices: [
    { status: "overdue", amount: 15400.5 },
    { status: "paid", amount: 14900 },
  ],
};

export const billingTool = (url = "https://billing.example.com") => ({
  kind: "http",
  description: "Busca la cuenta de un cliente por su DNI.",
  url: `${url}/customers/{{dni}}`,
  sample: customer,
});

export const agent = {
  format: 1,
  id: "isp",
  name: "Soporte",
  locale: "es-AR",
  timeZone: "America/Argentina/Buenos_Aires",
};
