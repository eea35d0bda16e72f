import { Button, Group, Select, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { RotateCcw, SendHorizontal, Timer } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "../../ui/IconButton";
import { FailureAlert } from "../../ui/states";
import type { ScenarioTurn } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { SideBody } from "../workbench/Side";
import { Failures } from "./Failures";
import { readWithModel } from "./model";
import { settingsOf, silenceAfter } from "./scenario";
import classes from "./Simulator.module.css";
import { Turn } from "./Turn";
import { useWords } from "./words";

const BUILT_IN = "";

function ReaderChoice() {
  const words = useWords();
  const editor = useEditor();
  const reader = useEditorState((state) => state.reader);
  const agents =
    useEditorState(({ workspace }) => workspace?.agents)?.filter(({ model }) => model) ?? [];
  if (agents.length === 0) return <span className="detail">{words.builtIn}</span>;
  return (
    <Select
      size="xs"
      aria-label={words.reader}
      data={[
        { value: BUILT_IN, label: words.builtIn },
        ...agents.map(({ id, name }) => ({ value: id, label: words.modelOf(name) })),
      ]}
      value={reader ?? BUILT_IN}
      onChange={(id) => {
        const agent = agents.find((agent) => agent.id === id);
        editor.update({ reader: agent?.id });
        if (agent) editor.changeScenario(settingsOf(agent));
      }}
    />
  );
}

/** Changes the list of messages. A model, if one is chosen, first reads those that are new. */
function useTurns() {
  const editor = useEditor();
  // What a test expected at the end was for other messages.
  const keep = (turns: ScenarioTurn[]) => editor.changeScenario({ turns, expect: undefined });
  const reading = useMutation({
    mutationFn: (turns: ScenarioTurn[]) => readWithModel(editor.state(), turns),
    onSuccess: keep,
    meta: { inline: true },
  });
  function set(turns: ScenarioTurn[], then?: () => void) {
    if (editor.state().reader && turns.length > 0)
      return reading.mutate(turns, { onSuccess: then });
    reading.reset();
    keep(turns);
    then?.();
  }
  return { turns: useEditorState(({ scenario }) => scenario.turns), set, reading };
}

export function Chat() {
  const words = useWords();
  const { turns, set, reading } = useTurns();
  const flow = useEditorState((state) => state.flow);
  const simulation = useEditorState((state) => state.simulation);
  const shownTurn = useEditorState((state) => state.shownTurn);
  const [text, setText] = useState("");
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => void end.current?.scrollIntoView(), [turns.length]);

  const { turns: results = [], failures = [] } =
    simulation instanceof Error ? {} : (simulation ?? {});
  const last = results.at(-1);
  const finished = last !== undefined && last.status !== "waiting";
  const suggestions = last
    ? finished
      ? []
      : (last.messages.at(-1)?.options ?? []).map(({ label }) => label)
    : (flow.examples ?? []).slice(0, 3);
  const silenceMinutes = last && !finished ? silenceAfter(flow, last) : undefined;
  const say = (text: string) =>
    !reading.isPending && set([...turns, { say: text }], () => setText(""));

  return (
    <>
      <SideBody>
        <div className={classes.chat} role="log" aria-label={words.conversation}>
          {turns.length === 0 && (
            <Text size="sm" c="dimmed">
              {words.intro}
            </Text>
          )}
          {turns.map((asked, index) => (
            <Turn
              key={index}
              {...{ index, asked }}
              result={results[index]}
              failures={failures.filter(({ turn }) => turn === index + 1)}
              shown={index === (shownTurn ?? results.length - 1)}
              change={(say) => set(turns.with(index, { say }))}
              remove={() => set(turns.toSpliced(index, 1))}
            />
          ))}
          <Failures failures={failures.filter(({ turn }) => !turn)} />
          <FailureAlert error={simulation instanceof Error ? simulation : reading.error} />
          <Group gap={6} justify="flex-end" ref={end}>
            {suggestions.map((suggestion, index) => (
              <Button
                key={index}
                variant="light"
                size="compact-sm"
                radius="lg"
                fw={500}
                className={classes.suggestion}
                onClick={() => say(suggestion)}
              >
                {suggestion}
              </Button>
            ))}
            {silenceMinutes && (
              <Button
                variant="subtle"
                color="gray"
                size="compact-sm"
                radius="xl"
                fw={500}
                leftSection={<Timer />}
                onClick={() => set([...turns, { silenceMinutes }])}
              >
                {words.silence}
              </Button>
            )}
          </Group>
        </div>
      </SideBody>
      <form
        className={classes.composer}
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim() && !finished) say(text);
        }}
      >
        <TextInput
          autoFocus
          autoComplete="off"
          aria-label={words.message}
          placeholder={finished ? words.finished : words.message}
          readOnly={finished || reading.isPending}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
          rightSection={
            <IconButton
              type="submit"
              icon={SendHorizontal}
              label={words.send}
              color="cyan"
              loading={reading.isPending}
              disabled={finished}
              bg="none"
            />
          }
        />
        <Group justify="space-between" wrap="nowrap" gap="xs">
          <ReaderChoice />
          <Button
            variant={finished ? "light" : "subtle"}
            size="compact-sm"
            flex="none"
            fw={500}
            leftSection={<RotateCcw />}
            onClick={() => set([])}
          >
            {words.restart}
          </Button>
        </Group>
      </form>
    </>
  );
}
