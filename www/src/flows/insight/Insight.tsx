import { SegmentedControl, Stack } from "@mantine/core";
import { useState } from "react";
import { useSession } from "../../session/session";
import { useEditorState } from "../store";
import { SideBody } from "../workbench/Side";
import { Paths } from "./Paths";
import { Production } from "./Production";
import { Replay } from "./Replay";
import { useWords } from "./words";

const TABS = { paths: Paths, replay: Replay, production: Production };
type Tab = keyof typeof TABS;

function Tabs() {
  const words = useWords();
  const [tab, setTab] = useState<Tab>("paths");
  const Content = TABS[tab];
  if (!useSession().can("conversations")) return <Paths />;
  return (
    <>
      <SegmentedControl
        aria-label={words.analyze}
        data={Object.entries(words.tabs).map(([value, label]) => ({ value, label }))}
        value={tab}
        onChange={(value) => setTab(value as Tab)}
      />
      <Content />
    </>
  );
}

/** What a flow will do, and what it did. With no server, only the first. */
export default function Insight() {
  const online = useEditorState(({ workspace }) => workspace !== undefined);
  return (
    <SideBody>
      <Stack gap="lg">{online ? <Tabs /> : <Paths />}</Stack>
    </SideBody>
  );
}
