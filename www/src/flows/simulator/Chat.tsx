import { Button, Group, Text } from "@mantine/core";
import { RotateCcw, Timer } from "lucide-react";
import { useEffect, useRef } from "react";
import { FailureAlert } from "../../ui/states";
import { useEditorState } from "../store";
import { SideBody } from "../workbench/Side";
import { Composer } from "./Composer";
import { Failures } from "./Failures";
import { silenceAfter } from "./scenario";
import classes from "./Simulator.module.css";
import { Turn } from "./Turn";
import { useTurns } from "./useTurns";
import { useWords } from "./words";

export function Chat() {
  const words = useWords();
  const conversation = useTurns();
  const { turns, set, add, reading } = conversation;
  const flow = useEditorState((state) => state.flow);
  const simulation = useEditorState((state) => state.simulation);
  const shownTurn = useEditorState((state) => state.shownTurn);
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
              change={(say) => set(turns.with(index, { say, attachments: asked.attachments }))}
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
                onClick={() => add({ say: suggestion })}
              >
                {suggestion}
              </Button>
            ))}
            {finished && (
              <Button variant="light" fullWidth leftSection={<RotateCcw />} onClick={() => set([])}>
                {words.restart}
              </Button>
            )}
            {silenceMinutes && (
              <Button
                variant="subtle"
                color="gray"
                size="compact-sm"
                radius="xl"
                fw={500}
                leftSection={<Timer />}
                onClick={() => add({ silenceMinutes })}
              >
                {words.silence}
              </Button>
            )}
          </Group>
        </div>
      </SideBody>
      <Composer turns={conversation} finished={finished} />
    </>
  );
}
