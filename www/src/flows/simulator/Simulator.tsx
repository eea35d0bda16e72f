import { Tabs } from "@mantine/core";
import { useState } from "react";
import { SideBody } from "../workbench/Side";
import { Chat } from "./Chat";
import { Data } from "./Data";
import { Mocks } from "./Mocks";
import { Tests } from "./Tests";
import { useWords } from "./words";

export function Simulator() {
  const words = useWords();
  const [tab, setTab] = useState<string | null>("chat");
  return (
    <Tabs value={tab} onChange={setTab} keepMounted={false} display="contents">
      <Tabs.List grow flex="none">
        {Object.entries(words.tabs).map(([value, label]) => (
          <Tabs.Tab key={value} value={value} px="xs">
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={tab ?? "chat"} display="contents">
        {tab === "chat" ? (
          <Chat />
        ) : (
          <SideBody key={tab}>
            {tab === "api" && <Mocks />}
            {tab === "data" && <Data />}
            {tab === "tests" && <Tests showChat={() => setTab("chat")} />}
          </SideBody>
        )}
      </Tabs.Panel>
    </Tabs>
  );
}
