import { Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { Link } from "wouter";
import { api, type Schemas } from "../../api/client";
import { outputLabel } from "../../flows/describe";
import { pathLink } from "../../flows/links";
import { NodeIcon } from "../../flows/NodeIcon";
import { useWords as useSimulatorWords } from "../../flows/simulator/words";
import { useVocabulary } from "../../flows/vocabulary";
import { filled, own } from "../../records";
import { sentence } from "../../ui/sentence";
import { Values } from "../../ui/Values";
import { Block } from "../Block";
import classes from "../inbox.module.css";
import { HttpStatus, ToolCall } from "./ToolCall";
import { useWords } from "./words";

type RunTrace = Schemas["RunTrace"];

/** The version that ran. It only adds names and icons, so the trace does not wait for it. */
const useFlowFile = (flow: string, version: number | undefined) =>
  useQuery({
    queryKey: ["traced flow", flow, version],
    queryFn: () => api.get("/v1/flows/{flow}/versions/{version}", { flow, version: version ?? 0 }),
    enabled: Boolean(version),
    staleTime: "static",
  }).data;

function Step({ run, step, at }: { run: RunTrace; step: Schemas["Step"]; at: number }) {
  const words = useWords();
  const vocabulary = useVocabulary();
  const { sources } = useSimulatorWords();
  const { flow, node, output, source, status } = step;
  const file = useFlowFile(flow ?? run.flow, flow ? own(run.subflows, flow) : run.version);
  const type = own(file?.nodes, node)?.type;
  const { steps, notes = [] } = run.outcome;
  const waits = run.outcome.status === "waiting" && at === steps.length - 1;
  const isBranch = type === "condition" && output !== "default";
  const exit =
    output && (isBranch ? words.branch(output) : outputLabel({ name: output }, vocabulary));
  const said = [exit, source && sources[source], waits && words.waits].filter(Boolean);
  return (
    <li>
      <span title={type && vocabulary.nodes[type].name}>
        {type && <NodeIcon type={type} size={22} />}
      </span>
      <div>
        <b>{flow ? `${flow} › ${node}` : node}</b>{" "}
        <span className="detail">{said.length > 0 && `→ ${said.join(", ")}`}</span>{" "}
        {status && <HttpStatus status={status} />}
        {notes
          .filter((note) => note.step === at)
          .map(({ text }) => (
            <div key={text.en} className="fault">
              {sentence(text)}
            </div>
          ))}
      </div>
    </li>
  );
}

/** One advance of a flow, node by node. */
export function Run({ run }: { run: RunTrace }) {
  const words = useWords();
  const { flow, version, started, closed, calls, outcome } = run;
  const name = useFlowFile(flow, version)?.name || flow;
  const remembered = filled(outcome.remembered ?? {});
  const steps = outcome.steps.filter((step) => !step.flow);
  return (
    <Paper withBorder p="sm" component="section" aria-label={name}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" wrap="nowrap" gap="xs">
          <div>
            <Text size="sm" fw={600}>
              {name}
            </Text>
            <div className="detail">
              {words.version(version)}
              {closed && ` · ${words.closed}`}
            </div>
          </div>
          <Badge color={started ? "cyan" : "gray"} flex="none">
            {started ? words.started : words.continued}
          </Badge>
        </Group>
        <ol className={classes.steps}>
          {outcome.steps.map((step, at) => (
            <Step key={at} {...{ run, step, at }} />
          ))}
        </ol>
        {calls && (
          <Block title={words.tools}>
            {calls.map((call, at) => (
              <ToolCall key={at} call={call} />
            ))}
          </Block>
        )}
        {remembered && (
          <Block title={words.remembered}>
            <Values values={remembered} />
          </Block>
        )}
        <Group gap="xs">
          <Button
            component={Link}
            href={pathLink({ flow, version, steps })}
            variant="default"
            size="xs"
            leftSection={<Route />}
          >
            {words.onCanvas}
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}
