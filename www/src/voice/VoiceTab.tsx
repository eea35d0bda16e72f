import { Button, Group, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { MessageSquareText, Phone, Settings2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Loaded } from "../ui/states";
import { useVoiceAgent, VOICE_PROVIDERS, type VoiceAgent } from "./data";
import { SettingsForm } from "./settings/SettingsForm";
import { Subagents } from "./subagents/Subagents";
import { TestCall } from "./trials/TestCall";
import { useSettingWords, useWords } from "./words";

const TextCall = lazy(() => import("./trials/TextCall"));

function Overview({ agent }: { agent: VoiceAgent }) {
  const words = useWords();
  const { names, modes, hostDefault, voiceProvider } = useSettingWords();
  const [panel, setPanel] = useState<"settings" | "text" | "test">();
  const close = () => setPanel(undefined);
  const { mode = "pipeline", numbers = [], tts } = agent.settings;
  const provider = tts?.provider ? VOICE_PROVIDERS[tts.provider] : hostDefault;
  const facts = [
    [names.mode, modes[mode]],
    [names.numbers, numbers.join(", ") || words.none],
    [voiceProvider, mode === "pipeline" ? provider : "OpenAI Realtime"],
  ];
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <Title order={2}>{words.calls}</Title>
        <Group gap="xs">
          <Button
            variant="default"
            leftSection={<Settings2 />}
            onClick={() => setPanel("settings")}
          >
            {words.settings}
          </Button>
          <Button
            variant="default"
            leftSection={<MessageSquareText />}
            onClick={() => setPanel("text")}
          >
            {words.simulate}
          </Button>
          {agent.writes && (
            <Button leftSection={<Phone />} onClick={() => setPanel("test")}>
              {words.testCall}
            </Button>
          )}
        </Group>
      </Group>
      <Paper withBorder p="md">
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          {facts.map(([name, value]) => (
            <div key={name}>
              <div className="detail">{name}</div>
              <Text size="sm">{value}</Text>
            </div>
          ))}
        </SimpleGrid>
      </Paper>
      {panel === "settings" && <SettingsForm agent={agent} close={close} />}
      {panel === "test" && <TestCall agent={agent} close={close} />}
      <Suspense>{panel === "text" && <TextCall agent={agent} close={close} />}</Suspense>
    </Stack>
  );
}

/** All about a saved agent's phone calls. */
export default function VoiceTab({ agent }: { agent: string }) {
  return (
    <Loaded query={useVoiceAgent(agent)}>
      {(agent) => (
        <Stack gap="xl">
          <Overview agent={agent} />
          <Subagents agent={agent} />
        </Stack>
      )}
    </Loaded>
  );
}
