import { Divider, Group, Kbd, Paper, Table } from "@mantine/core";
import { useOs } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { Panel, useReactFlow } from "@xyflow/react";
import { Keyboard, Maximize, Network, Redo2, Undo2, ZoomIn, ZoomOut } from "lucide-react";
import { own } from "../../records";
import { IconButton } from "../../ui/IconButton";
import { tidyLayout } from "../model/layout";
import { useEditor, useEditorState } from "../store";
import { FIT } from "./view";
import { useWords } from "./words";

const KEYS = [
  ["undo", "mod Z"],
  ["redo", "mod shift Z"],
  ["copy", "mod C"],
  ["cut", "mod X"],
  ["paste", "mod V"],
  ["duplicate", "mod D"],
  ["all", "mod A"],
  ["area", "shift"],
  ["remove", "delete"],
  ["walk", "Tab"],
  ["move", "← ↑ ↓ →"],
  ["save", "mod S"],
] as const;

function Shortcuts() {
  const words = useWords();
  const names = { ...words.keyNames, mod: useOs() === "macos" ? "⌘" : "Ctrl" };
  return (
    <Table>
      <Table.Tbody>
        {KEYS.map(([action, keys]) => (
          <Table.Tr key={action}>
            <Table.Td>{words.keys[action]}</Table.Td>
            <Table.Td>
              <Group gap={4} justify="flex-end">
                {keys.split(" ").map((key) => (
                  <Kbd key={key}>{own(names, key) ?? key}</Kbd>
                ))}
              </Group>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function Tools() {
  const words = useWords();
  const editor = useEditor();
  const { fitView, zoomIn, zoomOut } = useReactFlow();
  const readOnly = useEditorState((state) => state.readOnly);
  const canUndo = useEditorState(({ past }) => past.length > 0);
  const canRedo = useEditorState(({ future }) => future.length > 0);

  function tidy() {
    const { flow } = editor.state();
    editor.open({ ...flow, layout: tidyLayout(flow) });
  }

  return (
    <Panel position="top-left">
      <Paper withBorder shadow="xs" p={3}>
        <Group gap={2} role="group" aria-label={words.tools}>
          {!readOnly && (
            <>
              <IconButton
                icon={Undo2}
                label={words.undo}
                disabled={!canUndo}
                onClick={editor.undo}
              />
              <IconButton
                icon={Redo2}
                label={words.redo}
                disabled={!canRedo}
                onClick={editor.redo}
              />
              <IconButton icon={Network} label={words.tidy} onClick={tidy} />
              <Divider orientation="vertical" m={3} />
            </>
          )}
          <IconButton icon={ZoomOut} label={words.zoomOut} onClick={() => void zoomOut()} />
          <IconButton icon={ZoomIn} label={words.zoomIn} onClick={() => void zoomIn()} />
          <IconButton icon={Maximize} label={words.fit} onClick={() => void fitView(FIT)} />
          <IconButton
            icon={Keyboard}
            label={words.shortcuts}
            onClick={() => modals.open({ title: words.shortcuts, children: <Shortcuts /> })}
          />
        </Group>
      </Paper>
    </Panel>
  );
}
