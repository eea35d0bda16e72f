/** The views of a call's record, whether it is stored, simulated or still going on. */
import { Badge, Group, Stack, Text } from "@mantine/core";
import { Fragment } from "react";
import { Bubble } from "../../ui/Bubble";
import { type CallRecord, clock } from "../data";
import { useWords as useVoiceWords } from "../words";
import { useWords } from "./words";

type Visits = NonNullable<CallRecord["nodes"]>;

const FAILURES = ["providerFailed", "shutdown", "failed"];

export const EndingBadge = ({ ending }: Pick<CallRecord, "ending">) => (
  <Badge
    color={FAILURES.includes(ending) ? "red" : ending === "transferred" ? "yellow" : "gray"}
    miw="max-content"
  >
    {useWords().endings[ending]}
  </Badge>
);

export function callerName(phone: string, line: CallRecord["line"]) {
  const words = useWords.current();
  return line === "browser" ? words.test : phone || words.hidden;
}

export function Transcript({ transcript, nodes = [] }: Pick<CallRecord, "transcript" | "nodes">) {
  const words = useWords();
  return (
    <Stack gap={2} role="log" tabIndex={0} aria-label={words.transcript}>
      {transcript.map(({ speaker, text, atMs, node, interrupted }, at) => {
        const isCaller = speaker === "caller";
        const name = nodes.find((visit) => visit.node === node)?.name;
        return (
          <Fragment key={at}>
            <Group
              gap={6}
              mt={at && 10}
              justify={isCaller ? "flex-end" : "flex-start"}
              className="detail"
            >
              {isCaller && <span>{name ? `${words.caller} → ${name}` : words.caller}</span>}
              {!isCaller && (name ? <Badge size="sm">{name}</Badge> : words.agent)}
              <span>{clock(atMs)}</span>
              {interrupted && <i>{words.interrupted}</i>}
            </Group>
            <Bubble side={isCaller ? "own" : "other"}>{text}</Bubble>
          </Fragment>
        );
      })}
    </Stack>
  );
}

export function VisitList({ nodes }: { nodes: Visits }) {
  const words = useWords();
  const causes = { ...useVoiceWords().triggers, start: words.start, failure: "" };
  const nameOf = (id: string) => nodes.find(({ node }) => node === id)?.name ?? id;
  return (
    <Stack component="ol" gap="xs" p={0} m={0} aria-label={words.nodes}>
      {nodes.map(({ name, atMs, trigger, fallback }, at) => (
        <Group key={at} component="li" gap="sm" align="baseline" wrap="nowrap">
          <span className="detail">{clock(atMs)}</span>
          <div>
            <Text size="sm" fw={600}>
              {name}
            </Text>
            <div className="detail">{causes[trigger]}</div>
            {fallback && (
              <>
                <Badge color="yellow">{words.fellBack}</Badge>
                <div className="detail">
                  {words.obstacles[fallback.reason](nameOf(fallback.subagent))}
                </div>
              </>
            )}
          </div>
        </Group>
      ))}
    </Stack>
  );
}
