import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  startCompletion,
} from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder, tooltips } from "@codemirror/view";

export interface Traits {
  label: string;
  hint?: string;
  multiline: boolean;
  expression: boolean;
  readOnly: boolean;
}

const marker = Decoration.mark({ class: "cm-marker" });

const markers = EditorView.decorations.compute(["doc"], ({ doc }) =>
  Decoration.set(
    [...doc.toString().matchAll(/\{\{.*?\}\}/gs)].map(({ index, 0: text }) =>
      marker.range(index, index + text.length),
    ),
  ),
);

const oneLine = EditorState.transactionFilter.of((change) =>
  change.isUserEvent("input") && change.newDoc.lines > change.startState.doc.lines
    ? {
        changes: {
          from: 0,
          to: change.startState.doc.length,
          insert: change.newDoc.toString().replaceAll("\n", " ").trimEnd(),
        },
      }
    : change,
);

/** Typing the braces that a completion already wrote steps over them. */
const overtype = EditorView.inputHandler.of((view, from, to, text) => {
  if (text !== "}" || from !== to || view.state.sliceDoc(from, from + 1) !== "}") return false;
  view.dispatch({ selection: { anchor: from + 1 } });
  return true;
});

const suggestWhenBlank = EditorView.domEventHandlers({
  focus(_event, view) {
    if (view.state.doc.length === 0) startCompletion(view);
  },
});

export const base = (source: CompletionSource): Extension => [
  history(),
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...standardKeymap, ...historyKeymap]),
  autocompletion({
    override: [source],
    icons: false,
    activateOnTypingDelay: 0,
    interactionDelay: 0,
  }),
  tooltips({ parent: document.body }),
  EditorView.lineWrapping,
];

export const traits = ({ label, hint, multiline, expression, readOnly }: Traits): Extension => [
  EditorView.contentAttributes.of({ "aria-label": label, spellcheck: String(multiline) }),
  EditorState.readOnly.of(readOnly),
  hint ? placeholder(hint) : [],
  multiline ? [] : oneLine,
  expression ? suggestWhenBlank : [markers, overtype],
];

export function insertMarker(view: EditorView) {
  const { from, to } = view.state.selection.main;
  view.dispatch({
    changes: { from, to, insert: "{{}}" },
    selection: { anchor: from + 2 },
    userEvent: "input",
  });
  view.focus();
  startCompletion(view);
}
