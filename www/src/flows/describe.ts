/** A flow's parts in words. */
import { showJson } from "../json";
import { own } from "../records";
import { describeValue } from "../ui/describe";
import { sentence } from "../ui/sentence";
import type { Output } from "./model/outputs";
import type { Condition, FlowNode, Problem } from "./model/types";
import type { Vocabulary } from "./vocabulary";

export const outputLabel = (
  { name, branch }: Pick<Output, "name" | "branch">,
  words: Vocabulary,
) => (branch === undefined ? (own(words.outputs, name) ?? name) : name);

/** A problem's message, which calls an output what its handle does. */
export function describeProblem({ message, field }: Problem, words: Vocabulary) {
  const output = own(words.outputs, field);
  return sentence(output ? message.replace(`\`${field}\``, `\`${output}\``) : message);
}

export const fieldLabel = (field: string, words: Vocabulary) => own(words.fields, field) ?? field;

export function describeCondition(
  condition: Condition | null | undefined,
  words: Vocabulary,
): string {
  const { and, or, not, op, where, value, var: subject } = condition ?? {};
  const inner = (part: Condition) =>
    (part.and ?? part.or) ? `(${describeCondition(part, words)})` : describeCondition(part, words);
  if (and) return and.map(inner).join(` ${words.and} `);
  if (or) return or.map(inner).join(` ${words.or} `);
  if (not) return `${words.not} (${describeCondition(not, words)})`;
  if (!subject || !op) return "";
  return `${subject} ${words.operators[op].replace("…", "")} ${where ? inner(where) : describeValue(value)}`.trim();
}

/** What a node does, for its card. Blank until it is filled in. */
export function summaryOf(node: FlowNode, words: Vocabulary): string | null | undefined {
  switch (node.type) {
    case "start":
      return undefined;
    case "collect":
      return node.prompt || node.ask;
    case "extract":
      return node.variables?.join(", ");
    case "action":
      return [node.tool, node.saveAs].filter(Boolean).join(" → ");
    case "condition":
      return node.branches
        ?.map((branch) => describeCondition(branch.if, words))
        .filter(Boolean)
        .join("; ");
    case "reply":
      return node.template;
    case "set":
      return [
        ...Object.entries(node.values ?? {}).map(([name, value]) => `${name} = ${showJson(value)}`),
        ...(node.clear?.length ? [`${words.fields.clear}: ${node.clear.join(", ")}`] : []),
      ].join("; ");
    case "subflow":
      return node.flow;
    case "escalate":
      return node.reason;
    case "delegate":
      return node.skill;
    case "end":
      return node.remember?.length
        ? `${words.fields.remember}: ${node.remember.join(", ")}`
        : undefined;
  }
}
