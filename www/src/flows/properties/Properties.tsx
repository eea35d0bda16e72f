import { Button, Group, Stack, Tabs } from "@mantine/core";
import { Copy, Trash2, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { own } from "../../records";
import { IconButton } from "../../ui/IconButton";
import { useCommonWords } from "../../ui/words";
import { duplicateSelection, removeSelection } from "../canvas/useShortcuts";
import { isWithin } from "../fields/field";
import { NodeIcon } from "../NodeIcon";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { Side, SideBody, SideHeader } from "../workbench/Side";
import { Editable } from "./Editable";
import { FlowForm } from "./FlowForm";
import { NodeForm } from "./NodeForm";
import { Variables } from "./Variables";
import { useWords } from "./words";

const INPUT = "[contenteditable], textarea, input:not([type=hidden])";

/** Focuses the input that is closest to the field the user was sent to. */
function useFocusOnPlace() {
  const panel = useRef<HTMLElement>(null);
  const place = useEditorState((state) => state.place);
  useEffect(() => {
    const field = place?.field;
    if (!field) return;
    const frame = requestAnimationFrame(() => {
      const marked = [...(panel.current?.querySelectorAll<HTMLElement>("[data-field]") ?? [])];
      const closest = marked.findLast(({ dataset }) => isWithin(field, dataset.field ?? ""));
      closest?.scrollIntoView({ block: "center" });
      closest?.querySelector<HTMLElement>(INPUT)?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [place]);
  return panel;
}

function FlowTabs() {
  const words = useWords();
  const editor = useEditor();
  const tab = useEditorState((state) => state.tab);
  return (
    <Tabs
      value={tab}
      onChange={(chosen) => editor.update({ tab: chosen as typeof tab })}
      keepMounted={false}
      display="contents"
    >
      <Tabs.List grow h={45} flex="none">
        <Tabs.Tab value="flow">{words.flow}</Tabs.Tab>
        <Tabs.Tab value="variables">{words.variables}</Tabs.Tab>
      </Tabs.List>
      <SideBody>
        <Tabs.Panel value="flow">
          <Editable>
            <FlowForm />
          </Editable>
        </Tabs.Panel>
        <Tabs.Panel value="variables">
          <Stack gap="xs">
            <Variables />
          </Stack>
        </Tabs.Panel>
      </SideBody>
    </Tabs>
  );
}

function Selection({ ids }: { ids: string[] }) {
  const words = useWords();
  const common = useCommonWords();
  const vocabulary = useVocabulary();
  const editor = useEditor();
  const readOnly = useEditorState((state) => state.readOnly);
  const id = ids.length === 1 ? ids[0] : undefined;
  const node = useEditorState(({ flow }) => own(flow.nodes, id));
  const duplicate = () => duplicateSelection(editor);
  const remove = () => removeSelection(editor);
  return (
    <>
      <SideHeader
        icon={node && <NodeIcon type={node.type} />}
        title={node ? vocabulary.nodes[node.type].name : words.selected(ids.length)}
      >
        {node && !readOnly && node.type !== "start" && (
          <>
            <IconButton icon={Copy} label={words.duplicate} onClick={duplicate} />
            <IconButton icon={Trash2} label={common.delete} onClick={remove} />
          </>
        )}
        <IconButton icon={X} label={words.deselect} onClick={() => editor.select([])} />
      </SideHeader>
      <SideBody key={id}>
        {id && node && <NodeForm id={id} node={node} />}
        {!node && !readOnly && (
          <Group grow gap="xs">
            <Button variant="default" leftSection={<Copy />} onClick={duplicate}>
              {words.duplicate}
            </Button>
            <Button variant="default" leftSection={<Trash2 />} onClick={remove}>
              {common.delete}
            </Button>
          </Group>
        )}
      </SideBody>
    </>
  );
}

export function Properties() {
  const selected = useEditorState((state) => state.selected);
  return (
    <Side label={useWords().properties} ref={useFocusOnPlace()}>
      {selected.length > 0 ? <Selection ids={selected} /> : <FlowTabs />}
    </Side>
  );
}
