import { Group, TextInput, UnstyledButton } from "@mantine/core";
import { Paperclip, Pencil, Route, Sparkles, X } from "lucide-react";
import { useState } from "react";
import { Bubble } from "../../ui/Bubble";
import { describeValue } from "../../ui/describe";
import { IconButton } from "../../ui/IconButton";
import { sentence } from "../../ui/sentence";
import { outputLabel } from "../describe";
import type { ScenarioFailure, ScenarioTurn, SimulatedTurn, Step } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { Failures } from "./Failures";
import { asWorded } from "./model";
import { Outcome } from "./Outcome";
import classes from "./Simulator.module.css";
import { useWords } from "./words";

function Steps({ steps }: { steps: Step[] }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  return steps.map(({ flow, node, output, source, status }, index) => {
    const notable = output && output !== "next" && outputLabel({ name: output }, vocabulary);
    const detail = [source ? words.sources[source] : notable, status].filter(Boolean).join(" ");
    return (
      <span key={index}>
        {index > 0 && " › "}
        {flow && `${flow}/`}
        <b>{node}</b>
        {detail && ` (${detail})`}
      </span>
    );
  });
}

interface Props {
  index: number;
  asked: ScenarioTurn;
  /** Absent when the run finished before this turn. */
  result?: SimulatedTurn;
  failures: ScenarioFailure[];
  shown: boolean;
  change: (text: string) => void;
  remove: () => void;
}

export function Turn({ index, asked, result, failures, shown, change, remove }: Props) {
  const words = useWords();
  const editor = useEditor();
  const work = useEditorState(({ modelWork }) =>
    asked.reading ? modelWork?.get(asked.reading) : undefined,
  );
  const failure = work?.calls.find(({ error }) => error)?.error;
  const [typed, setTyped] = useState<string>();

  function finishTyping() {
    if (typed?.trim() && typed !== asked.say) change(typed);
    setTyped(undefined);
  }

  return (
    <div className={classes.turn} role="group" aria-label={words.turn(index + 1)}>
      {typed === undefined ? (
        <Group gap={2} justify="flex-end" wrap="nowrap" className={classes.said}>
          <IconButton icon={X} label={words.removeMessage} size="sm" onClick={remove} />
          {asked.say && (
            <IconButton
              icon={Pencil}
              label={words.editMessage}
              size="sm"
              onClick={() => setTyped(asked.say ?? "")}
            />
          )}
          {asked.silenceMinutes && <i className="detail">{words.silent(asked.silenceMinutes)}</i>}
          {Boolean(asked.say || asked.attachments?.length) && (
            <Bubble side="own">
              {asked.say}
              {asked.attachments?.map(({ text, codes = [] }, index) => (
                <div key={index} className={classes.attachment}>
                  <Paperclip />{" "}
                  {[text, ...codes].filter(Boolean).join(" · ") || words.attachment.blank}
                </div>
              ))}
            </Bubble>
          )}
        </Group>
      ) : (
        <TextInput
          autoFocus
          aria-label={words.editMessage}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onBlur={finishTyping}
          onKeyDown={({ key }) =>
            key === "Enter" ? finishTyping() : key === "Escape" && setTyped(undefined)
          }
        />
      )}
      {result ? (
        <>
          <UnstyledButton
            className={classes.steps}
            title={words.showTurn(index + 1)}
            aria-pressed={shown}
            onClick={() => editor.update({ shownTurn: index })}
          >
            <Route />
            <span>
              <Steps steps={result.steps} />
              {work?.calls.some(({ purpose, error }) => purpose === "reading" && !error) && (
                <i> · {words.readByModel}</i>
              )}
            </span>
          </UnstyledButton>
          {result.messages.map(({ text, files }, index) => (
            <Bubble key={index} side="other">
              {asWorded(text, work) ?? text}
              {asWorded(text, work) && (
                <div className={classes.worded} title={text}>
                  <Sparkles /> {words.wordedByModel}
                </div>
              )}
              {files && <div className="code">{describeValue(files)}</div>}
            </Bubble>
          ))}
          {result.notes?.map(({ step, text }, index) => (
            <div key={index} className="detail">
              ⚠ <b>{result.steps[step]?.node}</b> {sentence(text)}
            </div>
          ))}
          {failure && (
            <div className="fault">
              {words.modelFailed} {sentence(failure)}
            </div>
          )}
          <Outcome turn={result} />
        </>
      ) : (
        <div className="detail">{words.notRun}</div>
      )}
      <Failures failures={failures} />
    </div>
  );
}
