import { createContext, use } from "react";
import { sentence } from "../../ui/sentence";
import { fieldLabel } from "../describe";
import { useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";

/** The node whose form this is; nothing in the flow's own. */
export const NodeContext = createContext<string | undefined>(undefined);

export const isWithin = (path: string, field: string) =>
  path === field || path.startsWith(`${field}.`);

/** The first error that the engine found at a field, or inside it. */
export function useError(field: string | undefined, { inside = true } = {}) {
  const node = use(NodeContext);
  return useEditorState(({ problems }) => {
    const problem = problems.find(
      (problem) =>
        field !== undefined &&
        problem.severity === "error" &&
        (problem.node ?? undefined) === node &&
        (inside ? isWithin(problem.field ?? "", field) : problem.field === field),
    );
    return problem && sentence([problem.message, problem.help].filter(Boolean).join("; "));
  });
}

/** What ties an input to a field of the file: its label, its error, and the mark that problems go to. */
export function useField(field: string | undefined) {
  const vocabulary = useVocabulary();
  return {
    label: field && fieldLabel(field.split(".").at(-1) ?? "", vocabulary),
    error: useError(field),
    wrapperProps: { "data-field": field },
  };
}
