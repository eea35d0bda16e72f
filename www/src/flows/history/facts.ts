/** The parts of a flow as labelled lines of text, which is how two revisions are compared. */
import { describeValue } from "../../ui/describe";
import { describeCondition, fieldLabel, outputLabel } from "../describe";
import { outputsOf } from "../model/outputs";
import type { FlowNode, Variable } from "../model/types";
import { useVocabulary } from "../vocabulary";
import { useWords } from "./words";

export type Facts = Record<string, string>;

export const factsOf = (fields: object): Facts =>
  Object.fromEntries(
    Object.entries(fields).map(([field, value]) => [
      fieldLabel(field, useVocabulary.current()),
      describeValue(value),
    ]),
  );

export const variableFacts = (variable: Variable) =>
  factsOf({ ...variable, type: useVocabulary.current().types[variable.type] });

export function nodeFacts(node: FlowNode): Facts {
  const words = useWords.current();
  const vocabulary = useVocabulary.current();
  const outputs = outputsOf(node);
  const shownApart = ["type", "branches", ...outputs.map(({ field }) => field)];
  const facts = factsOf(
    Object.fromEntries(Object.entries(node).filter(([field]) => !shownApart.includes(field))),
  );
  const branches = node.type === "condition" ? (node.branches ?? []) : [];
  if (branches.length > 1) facts[words.branchOrder] = branches.map(({ id }) => id).join(", ");
  for (const branch of branches)
    facts[words.branch(branch.id)] = describeCondition(branch.if, vocabulary);
  for (const output of outputs)
    facts[words.leadsTo(outputLabel(output, vocabulary))] = output.target ?? "";
  return facts;
}
