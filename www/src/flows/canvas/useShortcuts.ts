import { useHotkeys, useWindowEvent } from "@mantine/hooks";
import { prettyJson } from "../../json";
import { notifyFailure } from "../../ui/notify";
import { readFlow } from "../engine";
import { cornerOf, fragmentOf, insertFragment, removeNodes } from "../model/edits";
import type { Point } from "../model/geometry";
import { withLayout } from "../model/layout";
import type { FlowFile } from "../model/types";
import { type Editor, useEditor } from "../store";
import { useViewCenter } from "./useAddNode";
import { useWords } from "./words";

const NUDGE = 32;

const focusIsIn = (selector: string) => Boolean(document.activeElement?.closest(selector));

/** Whether keys are meant for the canvas rather than for a form or a dialog. */
export const canvasHasKeys = () => !focusIsIn("aside, input, [role=dialog], [role=menu]");

function insert(editor: Editor, fragment: FlowFile, wanted: Point) {
  let ids: string[] = [];
  let [x, y] = wanted.map(Math.round) as Point;
  const taken = new Set(Object.values(editor.state().flow.layout ?? {}).map(String));
  while (taken.has(String([x, y]))) [x, y] = [x + NUDGE, y + NUDGE];
  editor.edit((draft) => (ids = insertFragment(draft, fragment, [x, y])));
  editor.select(ids);
}

export function duplicateSelection(editor: Editor) {
  const { flow, selected } = editor.state();
  if (selected.length > 0) insert(editor, fragmentOf(flow, selected), cornerOf(flow, selected));
}

export function removeSelection(editor: Editor) {
  const { selected } = editor.state();
  editor.edit((draft) => removeNodes(draft, selected));
}

/** The clipboard holds nodes as a flow file, so they paste into another flow, tab or workspace. */
export function useShortcuts() {
  const editor = useEditor();
  const viewCenter = useViewCenter();
  const outsideDialogs = (action: () => void) => () => {
    if (!focusIsIn("[role=dialog]")) action();
  };

  useHotkeys([
    ["mod+Z", outsideDialogs(editor.undo)],
    ["mod+shift+Z", outsideDialogs(editor.redo)],
    ["mod+Y", outsideDialogs(editor.redo)],
    ["mod+D", outsideDialogs(() => duplicateSelection(editor))],
    ["mod+A", outsideDialogs(() => editor.select(Object.keys(editor.state().flow.nodes)))],
  ]);

  function copy(event: ClipboardEvent) {
    const { flow, selected } = editor.state();
    if (!canvasHasKeys() || selected.length === 0 || getSelection()?.toString()) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", prettyJson(fragmentOf(flow, selected)));
    if (event.type === "cut") removeSelection(editor);
  }

  useWindowEvent("copy", copy);
  useWindowEvent("cut", copy);
  useWindowEvent("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!canvasHasKeys() || !text) return;
    event.preventDefault();
    try {
      insert(editor, withLayout(readFlow(text)), viewCenter());
    } catch (error) {
      notifyFailure(error, useWords.current().notNodes);
    }
  });
}
