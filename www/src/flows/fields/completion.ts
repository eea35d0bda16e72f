/** Suggestions inside a marker: variables and their fields, filters, and the fields a filter takes. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { describeValue } from "../../ui/describe";
import type { Scenario } from "../model/types";
import { firstItem, pathsOf, type Samples } from "./samples";
import { useWords } from "./words";

export interface Surroundings {
  samples: Samples;
  scenario: Scenario;
  /** The whole text is the inside of a marker. */
  expression: boolean;
}

const TAKES_A_FIELD = /^\s*(sum|where|map|sort)\s*:\s*[\p{L}\p{N}_.-]*$/u;
const WORD = /[\p{L}\p{N}_.-]*$/u;

const paths = (value: unknown): Completion[] =>
  pathsOf(value).map(([label, found]) => ({
    label,
    detail: describeValue(found).slice(0, 80),
    boost: -label.split(".").length,
  }));

const described = (words: Record<string, string>, boost = 0): Completion[] =>
  Object.entries(words).map(([label, detail]) => ({ label, detail, boost }));

function optionsFor(marker: string, { samples, scenario }: Surroundings): Completion[] {
  const words = useWords.current();
  const parts = marker.split("|");
  const last = parts.pop() ?? "";
  if (parts.length === 0)
    return /\S\s/.test(last) ? [] : [...paths(samples), ...described(words.reserved, -20)];
  if (TAKES_A_FIELD.test(last)) return paths(firstItem(parts.join("|"), samples, scenario));
  return /^\s*\w*$/.test(last) ? described(words.filters) : [];
}

export function complete(
  { state, pos, view }: CompletionContext,
  surroundings: Surroundings,
): CompletionResult | null {
  if (!view?.hasFocus) return null;
  const before = state.sliceDoc(0, pos);
  const opened = before.lastIndexOf("{{");
  if (!surroundings.expression && opened <= before.lastIndexOf("}}")) return null;

  const marker = surroundings.expression ? before : before.slice(opened + 2);
  const closed = surroundings.expression || /^[^{]*\}\}/.test(state.sliceDoc(pos));
  const apply: Completion["apply"] = (view, { label }, from, to) =>
    view.dispatch({
      changes: { from, to, insert: closed ? label : `${label}}}` },
      selection: { anchor: from + label.length },
      // After a filter that takes an argument, it is as if the user had gone on typing.
      userEvent: label.endsWith(":") ? "input.type" : "input.complete",
    });
  const word = WORD.exec(marker)?.[0] ?? "";
  const options = optionsFor(marker, surroundings);
  const longer = options.some(({ label }) => label !== word && label.startsWith(word));
  // A name typed in full has nothing left to complete, and the list would cover the next field.
  if (closed && !longer && options.some(({ label }) => label === word)) return null;
  return { from: pos - word.length, options: options.map((option) => ({ ...option, apply })) };
}
