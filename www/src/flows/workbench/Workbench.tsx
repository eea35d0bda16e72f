import { Button, Group } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ReactFlowProvider } from "@xyflow/react";
import { X } from "lucide-react";
import { type ReactNode, Suspense, useEffect } from "react";
import { useLanguage } from "../../i18n";
import { IconButton } from "../../ui/IconButton";
import { ErrorBoundary, Loading } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { Canvas } from "../canvas/Canvas";
import { Palette } from "../canvas/Palette";
import { Problems } from "../canvas/Problems";
import { Properties } from "../properties/Properties";
import { useEditor, useEditorState } from "../store";
import { type Panel, panels } from "./panels";
import { Side, SideHeader } from "./Side";
import classes from "./Workbench.module.css";

interface Props {
  /** In the header: before the flow's name, after it, and at the far end. */
  back: ReactNode;
  status?: ReactNode;
  actions?: ReactNode;
  banner?: ReactNode;
}

function PanelButton({ panel: { id, icon: Icon, useLabel } }: { panel: Panel }) {
  const editor = useEditor();
  const open = useEditorState(({ panel }) => panel === id);
  return (
    <Button
      variant={open ? "light" : "default"}
      px="sm"
      aria-pressed={open}
      leftSection={<Icon />}
      onClick={() => editor.update(open ? { panel: undefined } : { panel: id, selected: [] })}
    >
      {useLabel()}
    </Button>
  );
}

function OpenPanel({ panel: { useLabel, component: Content } }: { panel: Panel }) {
  const editor = useEditor();
  const label = useLabel();
  return (
    <Side label={label}>
      <SideHeader title={label}>
        <IconButton
          icon={X}
          label={useCommonWords().close}
          onClick={() => editor.update({ panel: undefined })}
        />
      </SideHeader>
      <ErrorBoundary>
        <Suspense fallback={<Loading />}>
          <Content />
        </Suspense>
      </ErrorBoundary>
    </Side>
  );
}

/** The canvas with all that surrounds it, for the flow of the nearest `EditorContext`. */
export function Workbench({ back, status, actions, banner }: Props) {
  const editor = useEditor();
  const language = useLanguage();
  const name = useEditorState(({ flow }) => flow.name || flow.id);
  const readOnly = useEditorState((state) => state.readOnly);
  const online = useEditorState(({ workspace }) => workspace !== undefined);
  const open = useEditorState(({ panel }) => panels.find(({ id }) => id === panel));
  const selecting = useEditorState(({ selected }) => selected.length > 0);
  useDocumentTitle(`${name} · Cauce`);
  useEffect(() => editor.update({ language }), [editor, language]);

  return (
    <div className={classes.workbench}>
      <header className={classes.header}>
        {back}
        <h1>{name}</h1>
        {status}
        <Group gap={6} ml="auto" pl="sm" wrap="nowrap">
          {panels
            .filter(({ needsServer }) => online || !needsServer)
            .map((panel) => (
              <PanelButton key={panel.id} panel={panel} />
            ))}
          {actions}
        </Group>
      </header>
      {banner}
      <div className={classes.body} data-crowded={open ? "" : undefined}>
        <ReactFlowProvider>
          {!readOnly && <Palette />}
          <div className={classes.middle}>
            <Canvas />
            <Problems />
          </div>
          {(selecting || !open) && <Properties />}
          {open && <OpenPanel key={open.id} panel={open} />}
        </ReactFlowProvider>
      </div>
    </div>
  );
}
