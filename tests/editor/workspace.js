// The workspace that the editor's tests start from.
import { readFileSync } from "node:fs";
import { startMock } from "../support/server.js";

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

/** A draft with a node of each type, a long connection and one that goes back up. */
export const everyNode = {
  format: 1,
  id: "moving",
  name: "Cambio de domicilio",
  when: "El cliente se muda",
  examples: ["me mudo el mes que viene"],
  variables: {
    zona: { type: "text", description: "El barrio nuevo" },
    fecha: { type: "date", description: "El día de la mudanza" },
    confirma: { type: "boolean" },
    zonas: { type: "list" },
    entrega: { type: "text" },
  },
  nodes: {
    start: { type: "start", next: "leer" },
    leer: { type: "extract", variables: ["fecha"], next: "barrio" },
    barrio: {
      type: "collect",
      variable: "zona",
      prompt: "¿A qué barrio te mudas?",
      options: [{ label: "Centro" }, { label: "Norte" }],
      retryPrompt: "Elige una de las opciones.",
      obtained: "buscar",
      missing: "persona",
    },
    buscar: {
      type: "action",
      tool: "ver_cobertura",
      params: { zona: "{{zona}}" },
      saveAs: "zonas",
      ok: "decidir",
      error: "persona",
    },
    decidir: {
      type: "condition",
      branches: [
        {
          id: "con_fibra",
          if: {
            and: [
              { var: "zonas", op: "some", where: { var: "item.fibra", op: "eq", value: "sí" } },
              { not: { var: "fecha", op: "before", value: "today" } },
            ],
          },
          next: "pagar",
        },
        { id: "sin_datos", if: { var: "zonas", op: "empty" }, next: "olvidar" },
      ],
      default: "asesorar",
    },
    olvidar: { type: "set", values: { entrega: "otra zona" }, clear: ["zona"], next: "barrio" },
    pagar: { type: "subflow", flow: "payment-link", next: "avisar" },
    avisar: { type: "reply", template: "Te esperamos en {{zona}}.", next: "fin" },
    asesorar: { type: "delegate", skill: "mudanza" },
    persona: { type: "escalate", reason: "moving_help", attach: ["zona"] },
    fin: { type: "end", remember: ["zona"] },
  },
};

/** A model that always reads and words the same. `settings` are an agent's `model`. */
export async function startModel({ reading, answer = "", wording = [] }) {
  const mock = await startMock(({ body }) => {
    const isWording = "messages" in JSON.parse(body).response_format.json_schema.schema.properties;
    const content = JSON.stringify(isWording ? { answer, messages: wording } : reading);
    const choices = [{ message: { role: "assistant", content }, finish_reason: "stop" }];
    return { body: { choices, usage: { prompt_tokens: 420, completion_tokens: 31 } } };
  });
  const apiKey = "{{secrets.MODEL}}";
  return { ...mock, settings: { provider: "openai", baseUrl: mock.url, name: "small", apiKey } };
}
