/** The editor with no server: a flow to draw and simulate, kept in the browser. */
import { Badge, Button, FileButton, Menu, Text } from "@mantine/core";
import { ChevronDown, Download, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { Logo } from "../../app/Logo";
import { Preferences } from "../../app/Preferences";
import { IconButton } from "../../ui/IconButton";
import { slug } from "../../ui/ids";
import { kept } from "../../ui/kept";
import { notify, notifyFailure } from "../../ui/notify";
import { exportFlow, readFlowFile } from "../list/files";
import { StarterCard } from "../list/StarterCard";
import { STARTER_IDS, type StarterId, STARTERS } from "../list/starters";
import { useWords as useListWords } from "../list/words";
import type { FlowFile, Scenario } from "../model/types";
import { firstScenario } from "../simulator/scenario";
import { createEditor, EditorContext } from "../store";
import { Workbench } from "../workbench/Workbench";
import { useWords } from "./words";

interface Work {
  flow: FlowFile;
  scenario: Scenario;
}

function fromStarter(id: StarterId): Work {
  const { flow, table } = STARTERS[id].make();
  const { name } = useListWords.current().starters[id];
  return {
    flow: { format: 1, id: slug(name), name, ...flow },
    scenario: {
      ...firstScenario(),
      mocks: table && { [table.tool]: [{ status: 200, body: table.sample }] },
    },
  };
}

function openPlayground() {
  const work = kept<Work>(["playground"]);
  const editor = createEditor({ ...(work.read() ?? fromStarter("lookup")), panel: "simulator" });
  editor.store.subscribe(({ flow, scenario }, before) => {
    if (flow !== before.flow || scenario !== before.scenario) work.write({ flow, scenario });
  });
  return editor;
}

export default function Playground() {
  const words = useWords();
  const list = useListWords();
  const [editor] = useState(openPlayground);
  const resetFile = useRef<() => void>(null);

  function open({ flow, scenario }: Work) {
    editor.open(flow);
    editor.update({ scenario, shownTurn: undefined });
    notify(words.replaced);
  }

  function upload(file: File | null) {
    resetFile.current?.();
    if (!file) return;
    readFlowFile(file).then(
      (flow) => open({ flow, scenario: firstScenario() }),
      (error: unknown) => notifyFailure(error, list.notAFlow),
    );
  }

  const status = (
    <>
      <Badge>{words.playground}</Badge>
      <Text size="xs" c="dimmed" visibleFrom="lg">
        {words.local}
      </Text>
    </>
  );
  const actions = (
    <>
      <Menu width={300}>
        <Menu.Target>
          <Button variant="default" px="sm" rightSection={<ChevronDown />}>
            {words.templates}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {STARTER_IDS.map((id) => (
            <Menu.Item key={id} py="xs" onClick={() => open(fromStarter(id))}>
              <StarterCard id={id} />
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <FileButton accept=".json" resetRef={resetFile} onChange={upload}>
        {(props) => <IconButton {...props} icon={Upload} label={list.import} size="lg" />}
      </FileButton>
      <IconButton
        icon={Download}
        label={list.export}
        size="lg"
        onClick={() => exportFlow(editor.state().flow)}
      />
      <Preferences />
    </>
  );
  return (
    <EditorContext value={editor}>
      <main style={{ height: "100%" }}>
        <Workbench back={<Logo named={false} />} status={status} actions={actions} />
      </main>
    </EditorContext>
  );
}
