import { Stack, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { useFlowNames } from "../../api/summaries";
import { sentence, worded } from "../../ui/sentence";
import { Values } from "../../ui/Values";
import { Block } from "../Block";
import classes from "../inbox.module.css";
import { Run } from "./Run";
import { ToolCall } from "./ToolCall";
import { useWords } from "./words";

type Traced = Schemas["Trace"];

function Reading({ reading, runs }: { reading: Schemas["ReadingTrace"]; runs: Traced["runs"] }) {
  const words = useWords();
  const { reader, act, flow, also, tie, dropped } = reading;
  const name = useFlowNames();
  const values = runs.flatMap(({ reading }) =>
    Object.entries({ ...reading?.earlier, ...reading?.attached, ...reading?.values }),
  );
  const sentences = [
    (act !== "answer" || (!flow && runs.length > 0)) && words.acts[act],
    flow ? words.chose(name(flow)) : runs.length === 0 && words.noFlow,
    also && words.also(name(also)),
    tie && words.tie(name(tie)),
  ];
  return (
    <Block title={`${words.reading} · ${words.readers[reader]}`}>
      <div>{sentences.filter(Boolean).join(" ")}</div>
      {values.length > 0 && <Values values={Object.fromEntries(values)} />}
      {dropped?.map(({ name, value, why }, at) => (
        <div key={at} className="fault">
          {words.dropped(name, value)}: {worded(why)}
        </div>
      ))}
    </Block>
  );
}

function ModelCall({ purpose, model, usage, milliseconds, error }: Schemas["ModelCall"]) {
  const words = useWords();
  return (
    <div>
      {words.purposes[purpose]}{" "}
      <span className="detail">
        {model} · {words.tokens(usage.input, usage.output)} · {milliseconds} ms
      </span>
      {error && <div className="fault">{sentence(error)}</div>}
    </div>
  );
}

/** "Qué pensó la IA": how one turn was read and answered. */
export function Trace({ trace }: { trace?: Traced | null }) {
  const words = useWords();
  if (!trace) {
    return (
      <Text size="sm" c="dimmed">
        {words.none}
      </Text>
    );
  }
  const { message, attachments, reading, runs, modelCalls } = trace;
  const parts = {
    sources: trace.sources?.map(({ document, heading, text }, at) => (
      <details key={at} className={classes.fold}>
        <summary>{[document, heading].filter(Boolean).join(" › ")}</summary>
        <div className={classes.quote}>{text}</div>
      </details>
    )),
    skills: trace.skills?.map((skill) => <div key={skill}>{skill}</div>),
    tools: trace.toolCalls?.map((call, at) => <ToolCall key={at} call={call} />),
    worded: trace.worded?.map(({ template }, at) => (
      <div key={at} className={classes.quote}>
        {template}
      </div>
    )),
    notes: trace.notes?.map((note, at) => <div key={at}>{sentence(note)}</div>),
    model: modelCalls.map((call, at) => <ModelCall key={at} {...call} />),
  };
  return (
    <Stack>
      {message && <div className={classes.quote}>{message}</div>}
      {!message && !attachments && <div className="detail">{words.noMessage}</div>}
      {attachments && (
        <Block title={words.attachments}>
          {attachments.map(({ file, text, codes = [], error }) => (
            <details key={file.id} className={classes.fold} open={Boolean(error)}>
              <summary>{file.name ?? file.mediaType}</summary>
              <div className={classes.quote}>{[text, ...codes].join("\n").trim()}</div>
              {error && <div className="fault">{sentence(error)}</div>}
            </details>
          ))}
        </Block>
      )}
      {reading && <Reading reading={reading} runs={runs} />}
      {runs.map((run, at) => (
        <Run key={at} run={run} />
      ))}
      {(Object.keys(parts) as (keyof typeof parts)[])
        .filter((part) => parts[part]?.length)
        .map((part) => (
          <Block key={part} title={words[part]}>
            {parts[part]}
          </Block>
        ))}
      <div className="detail">{words.total(trace.milliseconds, modelCalls.length)}</div>
    </Stack>
  );
}
