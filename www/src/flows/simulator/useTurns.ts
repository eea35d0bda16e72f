import { useMutation } from "@tanstack/react-query";
import type { ScenarioTurn } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { readWithModel } from "./model";

/** The customer's messages. A model, if one is chosen, first reads those that are new. */
export function useTurns() {
  const editor = useEditor();
  const turns = useEditorState(({ scenario }) => scenario.turns);
  // What a test expected at the end was for other messages.
  const keep = (turns: ScenarioTurn[]) => editor.changeScenario({ turns, expect: undefined });
  const reading = useMutation({
    mutationFn: (turns: ScenarioTurn[]) => readWithModel(editor.state(), turns),
    onSuccess({ turns, modelWork }) {
      editor.update({ modelWork });
      keep(turns);
    },
    meta: { inline: true },
  });

  function set(turns: ScenarioTurn[], then?: () => void) {
    if (editor.state().reader && turns.length > 0)
      return reading.mutate(turns, { onSuccess: then });
    reading.reset();
    keep(turns);
    then?.();
  }

  return {
    turns,
    reading,
    set,
    add: (turn: ScenarioTurn, then?: () => void) =>
      reading.isPending || set([...turns, turn], then),
    readAgain: () => set(turns.map((turn) => ({ ...turn, reading: undefined }))),
  };
}

export type Turns = ReturnType<typeof useTurns>;
