import { Button, Progress, Text, UnstyledButton } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, send } from "../../api/client";
import { prettyJson } from "../../json";
import { useSession } from "../../session/session";
import { confirm } from "../../ui/confirm";
import { download } from "../../ui/download";
import { slug } from "../../ui/ids";
import { notify } from "../../ui/notify";
import { sentence } from "../../ui/sentence";
import { FailureAlert, Loaded } from "../../ui/states";
import { ProblemLine } from "../canvas/Problems";
import { outputLabel } from "../describe";
import { worstCaseOf } from "../engine";
import { outputsOf } from "../model/outputs";
import type { FlowFile, Problem, Scenario } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import { explorationOf, play } from "./exploration";
import classes from "./Insight.module.css";
import { Amounts, Part, useOverlay } from "./parts";
import { useTests } from "./tests";
import { useWords } from "./words";

const TYPING_PAUSE_MS = 400;
const MOST_LISTED = 30;

const generatedTests = (flow: FlowFile) => `${slug(flow.id)}.explored`;

function SavedTests({ flow, scenarios }: { flow: FlowFile; scenarios: Scenario[] }) {
  const words = useWords();
  const tests = useTests(flow);
  const untaken = tests.data?.tests.length ? tests.data.coverage.untaken : undefined;
  useOverlay(
    useMemo(() => {
      const mark = { label: words.untested, alert: true };
      return { outputs: new Map(untaken?.map(({ node, output }) => [`${node}:${output}`, mark])) };
    }, [untaken, words]),
  );
  const save = useMutation({
    mutationFn: () =>
      send("put", `/v1/tests/${generatedTests(flow)}`, {}, prettyJson(scenarios)).then(() =>
        notify(words.savedAll),
      ),
  });
  function saveAll() {
    const onConfirm = () => save.mutate();
    const replaces = tests.data?.tests.some(({ id }) => id === generatedTests(flow));
    if (replaces)
      confirm({
        title: words.saveAll,
        message: words.replaceAll,
        action: words.saveAll,
        onConfirm,
      });
    else onConfirm();
  }
  return (
    <Part title={words.coverage}>
      <Loaded query={tests}>
        {({ coverage: { taken, total }, failing }) => (
          <>
            <Progress value={(100 * taken) / (total || 1)} aria-label={words.coverage} />
            <Text size="sm">
              {words.covered(taken, total)}. {failing > 0 && <b>{words.failing(failing)}</b>}
            </Text>
          </>
        )}
      </Loaded>
      {useSession().can("write") && (
        <Button variant="light" loading={save.isPending} onClick={saveAll}>
          {words.saveAll}
        </Button>
      )}
    </Part>
  );
}

/** Only the server has the agents' other flows at hand. */
function Confusions({ flow }: { flow: FlowFile }) {
  const words = useWords();
  const editor = useEditor();
  const { data } = useQuery({
    queryKey: ["confusions", flow.id, flow.name, flow.when, flow.examples, flow.allow, words.play],
    queryFn: () => api.post("/v1/check", { body: { file: { ...flow } } }),
    placeholderData: keepPreviousData,
  });
  const problems = (data?.problems ?? []) as Problem[];
  const confused = problems.filter(({ code }) => code === "confused_flows");
  if (confused.length === 0) return null;
  return (
    <Part title={words.confusions}>
      {confused.map((problem) => (
        <div key={problem.field}>
          <Text size="sm">«{problem.example?.turns[0]?.say}»</Text>
          <ProblemLine problem={problem} onClick={() => editor.goTo(problem)} />
        </div>
      ))}
    </Part>
  );
}

export function Paths() {
  const words = useWords();
  const vocabulary = useVocabulary();
  const editor = useEditor();
  const [flow] = useDebouncedValue(
    useEditorState((state) => state.flow),
    TYPING_PAUSE_MS,
  );
  const workspace = useEditorState((state) => state.workspace);
  const exploration = explorationOf({ ...editor.state(), flow });
  const worst = useMemo(() => worstCaseOf(flow, workspace), [flow, workspace]);
  if (exploration instanceof Error) return <FailureAlert error={exploration} />;
  const { scenarios, unreached } = exploration;
  const total = Object.values(flow.nodes).flatMap(outputsOf).length;

  return (
    <>
      <Text size="xs" c="dimmed">
        {words.reachable(total - unreached.length, total)}. {words.pathsHelp}
      </Text>
      {unreached.length > 0 && (
        <Part title={words.unreached}>
          <ul className={classes.list}>
            {unreached.slice(0, MOST_LISTED).map(({ node, output, message }) => (
              <li key={`${node}:${output}`}>
                <UnstyledButton className={classes.row} onClick={() => editor.goTo({ node })}>
                  <b>{node}</b> · {outputLabel({ name: output }, vocabulary)}
                  <br />
                  {sentence(message)}
                </UnstyledButton>
              </li>
            ))}
          </ul>
        </Part>
      )}
      <Part title={words.generated(scenarios.length)}>
        <ul className={classes.list}>
          {scenarios.slice(0, MOST_LISTED).map((scenario) => (
            <li key={scenario.name}>
              <UnstyledButton className={classes.row} onClick={() => play(editor, scenario)}>
                {scenario.name?.replace(
                  /:([^:]+)$/,
                  (_, name: string) => ` · ${outputLabel({ name }, vocabulary)}`,
                )}
              </UnstyledButton>
            </li>
          ))}
        </ul>
        {!workspace && (
          <Button
            variant="light"
            onClick={() => download(`${generatedTests(flow)}.json`, prettyJson(scenarios))}
          >
            {words.downloadAll}
          </Button>
        )}
      </Part>
      {workspace && <SavedTests flow={flow} scenarios={scenarios} />}
      {workspace && <Confusions flow={flow} />}
      {!(worst instanceof Error) && (
        <Part title={words.worstCase}>
          <Amounts
            amounts={(["turns", "messages", "modelCalls"] as const).map((key) => [
              worst[key],
              words.worst[key],
            ])}
          />
        </Part>
      )}
    </>
  );
}
