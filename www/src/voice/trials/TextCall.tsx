import { Alert, Button, Drawer, Group, Select, Stack, TextInput } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Input } from "cauce";
import { instantiate } from "cauce/plugin";
import plugin from "cauce/plugin.wasm?url";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { compactJson } from "../../json";
import { IconButton } from "../../ui/IconButton";
import { JsonField } from "../../ui/JsonField";
import { sentence } from "../../ui/sentence";
import { FailureAlert } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { EndingBadge, Transcript } from "../calls/parts";
import { nodeName, type VoiceAgent } from "../data";
import { useWords as useVoiceWords } from "../words";
import { type Values, Variables } from "./Variables";
import { useWords } from "./words";

let engine: ReturnType<typeof instantiate> | undefined;

type Scenario = Schemas["CallScenario"];
type Turn = NonNullable<Scenario["turns"]>[number];

/** A model's key stays on the server, so only a call that needs none runs here. */
async function simulate(agent: VoiceAgent, scenario: Scenario) {
  const hasModel = agent.file.model ?? agent.subagents.some(({ model }) => model);
  if (hasModel && agent.writes) {
    return api.post("/v1/agents/{agent}/call-simulations", { agent: agent.id, body: scenario });
  }
  const bundle = await api.get("/v1/agents/{agent}/bundle", { agent: agent.id });
  const input = { bundle, scenario: { now: new Date().toISOString(), ...scenario } };
  const call = await (engine ??= WebAssembly.compileStreaming(fetch(plugin)).then(instantiate));
  return call("simulateCall", input as Input<"simulateCall">) as Schemas["CallSimulation"];
}

function Composer({
  agent,
  node,
  add,
}: {
  agent: VoiceAgent;
  node: string;
  add: (turn: Turn) => void;
}) {
  const words = useWords();
  const [text, setText] = useState("");
  const [take, setTake] = useState<string | null>(null);
  const exits = agent.transitions.filter(
    ({ from, trigger }) => from === node && trigger.type === "model",
  );
  const options = exits.map(({ id = "", to }) => ({
    value: id,
    label: words.goTo(nodeName(agent, to)),
  }));
  function finish(turn: Turn) {
    add({ ...turn, take: take || undefined });
    setText("");
    setTake(null);
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) finish({ say: text });
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <TextInput
          data-autofocus
          flex={1}
          aria-label={words.say}
          placeholder={words.say}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit">{words.send}</Button>
      </Group>
      <Group gap="xs" mt="xs">
        {options.length > 0 && (
          <Select
            size="xs"
            flex={1}
            aria-label={words.choice}
            data={[{ value: "", label: words.decides }, ...options]}
            value={take ?? ""}
            onChange={setTake}
          />
        )}
        <Button
          variant="default"
          size="xs"
          disabled={!/^[\d*#]+$/.test(text)}
          onClick={() => finish({ keys: text })}
        >
          {words.keys}
        </Button>
        <Button variant="default" size="xs" onClick={() => add({})}>
          {words.silence}
        </Button>
      </Group>
    </form>
  );
}

interface Props {
  agent: VoiceAgent;
  /** A call to start from. */
  example?: Scenario;
  close: () => void;
}

export default function TextCall({ agent, example, close }: Props) {
  const words = useWords();
  const [variables, setVariables] = useState(example?.variables as Values | undefined);
  const [answers, setAnswers] = useState<Record<string, unknown>>({});
  const [turns, setTurns] = useState<Turn[]>(example?.turns ?? []);
  const mocked = Object.entries(answers).filter(([, body]) => body !== undefined);
  const mocks = Object.fromEntries(mocked.map(([tool, body]) => [tool, [{ body }]]));
  const scenario = {
    phone: "+15550100000",
    variables: variables ?? {},
    mocks: { ...example?.mocks, ...mocks },
    turns,
  };
  const { data, error, isFetching } = useQuery({
    queryKey: ["textCall", agent.id, compactJson(scenario)],
    queryFn: () => simulate(agent, scenario),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    retry: false,
    gcTime: 0,
  });
  return (
    <Drawer
      opened
      position="right"
      size={480}
      title={useVoiceWords().simulate}
      onClose={close}
      closeButtonProps={{ "aria-label": useCommonWords().close }}
    >
      <Stack gap="sm" h="calc(100dvh - 76px)">
        <Group wrap="nowrap" align="flex-start">
          <span className="detail">{words.textHelp}</span>
          <IconButton icon={RotateCcw} label={words.restart} onClick={() => setTurns([])} />
        </Group>
        <details>
          <summary className="detail">{words.setUp}</summary>
          <Stack gap="xs" mt="xs" mah="40dvh" style={{ overflow: "auto" }}>
            <Variables agent={agent} value={variables} onChange={setVariables} />
            {agent.file.tools?.map((tool) => (
              <JsonField
                key={tool}
                label={words.answerOf(tool)}
                placeholder={words.sample}
                minRows={1}
                value={answers[tool]}
                onChange={(body) => setAnswers({ ...answers, [tool]: body })}
              />
            ))}
          </Stack>
        </details>
        <Stack flex={1} gap="xs" style={{ overflow: "auto", flexDirection: "column-reverse" }}>
          <Stack gap="xs" mb="auto" aria-busy={isFetching}>
            {data && <Transcript {...data.record} />}
            <span className="detail">
              {data?.record.nodes?.map(({ name }) => name).join(" → ")}
            </span>
            {data?.record.problems?.map(({ message }, at) => (
              <Alert key={at} color="yellow" p="xs">
                {sentence(message)}
              </Alert>
            ))}
            {data?.isOver && <EndingBadge ending={data.record.ending} />}
            <FailureAlert error={error} />
          </Stack>
        </Stack>
        {data && !data.isOver && (
          <Composer
            agent={agent}
            node={data.node}
            add={(turn) => setTurns([...(isFetching ? turns : data.turns), turn])}
          />
        )}
      </Stack>
    </Drawer>
  );
}
