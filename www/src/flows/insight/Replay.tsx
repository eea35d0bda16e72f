import { Badge, Button, Checkbox, Group, Paper, Progress, Stack, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { compactJson } from "../../json";
import { FailureAlert } from "../../ui/states";
import { Words } from "../history/Difference";
import facts from "../history/Difference.module.css";
import type { FlowFile } from "../model/types";
import { useWords as useSimulatorWords } from "../simulator/words";
import { useEditorState } from "../store";
import { useOverlay } from "./parts";
import { useWords } from "./words";

type Report = Schemas["ReplayReport"];
type ReplayGroup = Schemas["ReplayGroup"];

function Change({ group: { count, example } }: { group: ReplayGroup }) {
  const words = useWords();
  const { statuses } = useSimulatorWords();
  const describe = ({ messages, calls, status, ...rest }: typeof example.before) => ({
    messages: messages
      .flatMap(({ text, options = [] }) => [text, ...options.map(({ label }) => `• ${label}`)])
      .join("\n"),
    calls: calls.map(({ tool, params }) => `${tool} ${compactJson(params)}`).join("\n"),
    ending: [
      status === "waiting" ? words.waiting : statuses[status],
      rest.reason ?? rest.skill,
      ...Object.keys({ ...rest.attached, ...rest.remembered }),
    ]
      .filter(Boolean)
      .join(" · "),
  });
  const [before, after] = [describe(example.before), describe(example.after)];
  // A turn that stopped at a call has no messages or outcome to compare.
  const parts =
    example.change === "unrecorded_call"
      ? (["calls"] as const)
      : (["messages", "calls", "ending"] as const).filter((part) => before[part] !== after[part]);
  return (
    <Paper withBorder p="xs" role="listitem">
      <Group justify="space-between" wrap="nowrap" fz="sm">
        <b>{example.node}</b>
        <Badge variant="default">{count}</Badge>
      </Group>
      <Text size="sm">{words.changes[example.change]}</Text>
      <dl className={facts.facts}>
        {parts.map((part) => (
          <div key={part}>
            <dt>{words.parts[part]}</dt>
            <dd>
              <Words before={before[part]} after={after[part]} />
            </dd>
          </div>
        ))}
      </dl>
    </Paper>
  );
}

export function Replay() {
  const words = useWords();
  const flow = useEditorState((state) => state.flow);
  const [allVersions, setAllVersions] = useState(false);
  const [result, setResult] = useState<{ of: FlowFile; report: Report; total: number }>();
  const running = useRef(false);
  useEffect(() => () => void (running.current = false), []);

  const replay = useMutation({
    async mutationFn() {
      running.current = true;
      setResult(undefined);
      let page: { report?: Report; next?: string | null } = {};
      do {
        const body = { file: { ...flow }, allVersions, after: page.next, report: page.report };
        const answer = await api.post("/v1/replay", { body });
        setResult({ of: flow, ...answer });
        page = answer;
      } while (page.next && running.current);
    },
    meta: { inline: true },
  });
  const { runs = 0, changed = 0, groups } = result?.report ?? {};
  useOverlay(
    useMemo(() => {
      const counts = Map.groupBy(groups ?? [], ({ example }) => example.node);
      const label = (alike: ReplayGroup[]) => String(alike.reduce((sum, it) => sum + it.count, 0));
      const marks = [...counts].map(
        ([node, it]) => [node, { label: label(it), alert: true }] as const,
      );
      return { nodes: new Map(marks) };
    }, [groups]),
  );

  return (
    <Stack gap="sm">
      <Text size="xs" c="dimmed">
        {words.replayHelp}
      </Text>
      <Checkbox
        label={words.allVersions}
        checked={allVersions}
        onChange={(event) => setAllVersions(event.currentTarget.checked)}
      />
      <Button
        variant="light"
        onClick={() => (replay.isPending ? (running.current = false) : replay.mutate())}
      >
        {replay.isPending ? words.stop : words.replay}
      </Button>
      {replay.isPending && (
        <Progress value={(100 * runs) / (result?.total || 1)} aria-label={words.progress} />
      )}
      <FailureAlert error={replay.error} />
      <div role="status">
        {runs > 0 && <Title order={3}>{words.wouldChange(changed, runs)}</Title>}
        <Text size="xs" c="dimmed">
          {replay.isSuccess && runs === 0 && words.noRuns} {changed > 0 && words.legend}{" "}
          {result && result.of.nodes !== flow.nodes && <b>{words.outdated}</b>}
        </Text>
      </div>
      {changed > 0 && (
        <Stack gap="xs" role="list">
          {groups?.map((group) => (
            <Change key={`${group.example.node} ${group.example.change}`} group={group} />
          ))}
        </Stack>
      )}
    </Stack>
  );
}
