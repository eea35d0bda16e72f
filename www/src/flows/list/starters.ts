/** The flows that a new one can start from, in the user's language. */
import type { FlowFile, NodeType } from "../model/types";
import { useTexts } from "./starterTexts";

export interface Starter {
  flow: Omit<FlowFile, "format" | "id">;
  /** A table and the tool that searches it, which the flow needs in its workspace. */
  table?: { dataset: string; csv: string; tool: string; description: string; sample: unknown[] };
}

const blank = (): Starter => ({
  flow: { nodes: { [useTexts.current().ids.start]: { type: "start" } } },
});

function link(): Starter {
  const { ids } = useTexts.current();
  const { when, examples, reply } = useTexts.current().link;
  return {
    flow: {
      when,
      examples,
      nodes: {
        [ids.start]: { type: "start", next: ids.sendLink },
        [ids.sendLink]: { type: "reply", template: reply, next: ids.done },
        [ids.done]: { type: "end" },
      },
    },
  };
}

function escalate(): Starter {
  const { ids } = useTexts.current();
  const { when, examples, variable, description, prompt, message } = useTexts.current().escalate;
  return {
    flow: {
      when,
      examples,
      variables: { [variable]: { type: "number", description } },
      nodes: {
        [ids.start]: { type: "start", next: ids.ask },
        [ids.ask]: {
          type: "collect",
          variable,
          prompt,
          obtained: ids.billing,
          missing: ids.billing,
        },
        [ids.billing]: {
          type: "escalate",
          reason: "duplicate_payment",
          message,
          attach: [variable],
        },
      },
    },
  };
}

function lookup(): Starter {
  const { ids } = useTexts.current();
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
        [ids.start]: { type: "start", next: ids.ask },
        [ids.ask]: {
          type: "collect",
          variable: document,
          prompt: texts.prompt,
          obtained: ids.lookup,
          missing: ids.noDocument,
        },
        [ids.lookup]: {
          type: "action",
          tool,
          params: { [document]: `{{${document} | digits}}` },
          saveAs: accounts,
          ok: ids.decide,
          error: ids.failed,
        },
        [ids.decide]: {
          type: "condition",
          branches: [
            { id: ids.notFound, if: { var: accounts, op: "empty" }, next: ids.notFound },
            {
              id: ids.owes,
              if: { var: accounts, op: "some", where: { var: `item.${debt}`, op: "gt", value: 0 } },
              next: ids.owes,
            },
          ],
          default: ids.settled,
        },
        [ids.owes]: {
          type: "reply",
          template: texts.owes(customer, `{{${accounts} | sum:${debt} | money}}`),
          next: ids.done,
        },
        [ids.settled]: { type: "reply", template: texts.settled(customer), next: ids.done },
        [ids.done]: { type: "end", remember: [document] },
        [ids.notFound]: {
          type: "escalate",
          reason: "customer_not_found",
          message: texts.notFound,
          attach: [document],
        },
        [ids.failed]: { type: "escalate", reason: "lookup_failed", attach: [document] },
        [ids.noDocument]: { type: "escalate", reason: "document_missing" },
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
