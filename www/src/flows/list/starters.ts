/** The flows that a new one can start from, in the user's language. */
import { dictionary } from "../../i18n";
import type { FlowFile, NodeType } from "../model/types";

const useTexts = dictionary({
  es: {
    link: {
      when: "El cliente quiere pagar o pide el link de pago",
      examples: ["quiero pagar mi factura", "me pasas el link de pago", "dónde puedo pagar"],
      reply: "Puedes pagar en línea aquí: https://example.com/pagos",
    },
    escalate: {
      when: "Al cliente le cobraron dos veces el mismo pago",
      examples: ["me cobraron dos veces", "tengo un pago duplicado", "pagué doble la factura"],
      variable: "importe",
      description: "El importe duplicado",
      prompt: "Lo revisamos. ¿De cuánto fue el cobro repetido?",
      message: "Gracias. Ya pasé tu caso a administración y te escriben por aquí.",
    },
    lookup: {
      when: "El cliente quiere saber cuánto debe o cómo está su cuenta",
      examples: ["cuánto debo", "quiero saber mi saldo", "tengo alguna deuda"],
      names: { document: "documento", accounts: "cuentas", name: "nombre", debt: "deuda" },
      dataset: "clientes_de_ejemplo",
      tool: "buscar_cliente_de_ejemplo",
      toolDescription: "Busca un cliente por su documento en la tabla de ejemplo.",
      description: "El documento del titular de la cuenta",
      prompt: "¿Cuál es el número de documento del titular?",
      owes: (name: string, debt: string) => `Hola, ${name}. Tienes un saldo pendiente de $${debt}.`,
      settled: (name: string) => `Hola, ${name}. Tu cuenta está al día.`,
      notFound: "No encontré una cuenta con ese documento. Te paso con una persona.",
    },
  },
  en: {
    link: {
      when: "The customer wants to pay or asks for the payment link",
      examples: ["I want to pay my bill", "send me the payment link", "where can I pay"],
      reply: "You can pay online here: https://example.com/pay",
    },
    escalate: {
      when: "The customer was charged twice for the same payment",
      examples: ["I was charged twice", "I have a duplicate payment", "I paid the bill twice"],
      variable: "amount",
      description: "The duplicated amount",
      prompt: "We will look into it. How much was the repeated charge?",
      message: "Thank you. I have passed your case to billing, and they will write to you here.",
    },
    lookup: {
      when: "The customer wants to know how much they owe or the state of their account",
      examples: ["how much do I owe", "what is my balance", "do I have any debt"],
      names: { document: "document", accounts: "accounts", name: "name", debt: "debt" },
      dataset: "sample_customers",
      tool: "find_sample_customer",
      toolDescription: "Finds a customer by their ID number in the sample table.",
      description: "The ID number of the account holder",
      prompt: "What is the account holder's ID number?",
      owes: (name: string, debt: string) => `Hello, ${name}. You have $${debt} outstanding.`,
      settled: (name: string) => `Hello, ${name}. Your account is up to date.`,
      notFound: "I found no account with that number. I will pass you to a person.",
    },
  },
});

export interface Starter {
  flow: Omit<FlowFile, "format" | "id">;
  /** A table and the tool that searches it, which the flow needs in its workspace. */
  table?: { dataset: string; csv: string; tool: string; description: string; sample: unknown[] };
}

const blank = (): Starter => ({ flow: { nodes: { start: { type: "start" } } } });

function link(): Starter {
  const { when, examples, reply } = useTexts.current().link;
  return {
    flow: {
      when,
      examples,
      nodes: {
        start: { type: "start", next: "send_link" },
        send_link: { type: "reply", template: reply, next: "done" },
        done: { type: "end" },
      },
    },
  };
}

function escalate(): Starter {
  const { when, examples, variable, description, prompt, message } = useTexts.current().escalate;
  return {
    flow: {
      when,
      examples,
      variables: { [variable]: { type: "number", description } },
      nodes: {
        start: { type: "start", next: "ask" },
        ask: { type: "collect", variable, prompt, obtained: "billing", missing: "billing" },
        billing: { type: "escalate", reason: "duplicate_payment", message, attach: [variable] },
      },
    },
  };
}

function lookup(): Starter {
  const { when, examples, names, dataset, tool, ...texts } = useTexts.current().lookup;
  const { document, accounts, name, debt } = names;
  const customer = `{{${accounts}.0.${name}}}`;
  return {
    table: {
      dataset,
      tool,
      description: texts.toolDescription,
      csv: `${document},${name},${debt}\n30111222,Ana,15400\n28555666,Luis,0\n`,
      sample: [{ [document]: "30111222", [name]: "Ana", [debt]: 15400 }],
    },
    flow: {
      when,
      examples,
      allow: ["unverified_customer"],
      variables: {
        [document]: { type: "document", description: texts.description },
        [accounts]: { type: "list" },
      },
      nodes: {
        start: { type: "start", next: "ask" },
        ask: {
          type: "collect",
          variable: document,
          prompt: texts.prompt,
          obtained: "lookup",
          missing: "no_document",
        },
        lookup: {
          type: "action",
          tool,
          params: { [document]: `{{${document} | digits}}` },
          saveAs: accounts,
          ok: "decide",
          error: "failed",
        },
        decide: {
          type: "condition",
          branches: [
            { id: "not_found", if: { var: accounts, op: "empty" }, next: "not_found" },
            {
              id: "owes",
              if: { var: accounts, op: "some", where: { var: `item.${debt}`, op: "gt", value: 0 } },
              next: "owes",
            },
          ],
          default: "settled",
        },
        owes: {
          type: "reply",
          template: texts.owes(customer, `{{${accounts} | sum:${debt} | money}}`),
          next: "done",
        },
        settled: { type: "reply", template: texts.settled(customer), next: "done" },
        done: { type: "end", remember: [document] },
        not_found: {
          type: "escalate",
          reason: "customer_not_found",
          message: texts.notFound,
          attach: [document],
        },
        failed: { type: "escalate", reason: "lookup_failed", attach: [document] },
        no_document: { type: "escalate", reason: "document_missing" },
      },
    },
  };
}

export const STARTERS = {
  blank: { make: blank, shape: ["start"] },
  link: { make: link, shape: ["start", "reply", "end"] },
  escalate: { make: escalate, shape: ["start", "collect", "escalate"] },
  lookup: { make: lookup, shape: ["collect", "action", "condition", "reply"] },
} satisfies Record<string, { make: () => Starter; shape: NodeType[] }>;

export type StarterId = keyof typeof STARTERS;
export const STARTER_IDS = Object.keys(STARTERS) as StarterId[];
