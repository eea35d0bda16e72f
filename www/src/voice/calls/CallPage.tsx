import { Button, Flex, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useParams } from "wouter";
import { api, send } from "../../api/client";
import { useLanguage } from "../../i18n";
import { showJson } from "../../json";
import { Page } from "../../ui/Page";
import { sentence } from "../../ui/sentence";
import { Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { type CallRecord, clock } from "../data";
import { callerName, EndingBadge, Transcript, VisitList } from "./parts";
import { useWords } from "./words";

const PART_BYTES = 1 << 20;

const Card = ({ title, children }: { title: string; children: ReactNode }) => (
  <Paper withBorder p="md">
    <Stack gap="xs">
      <Title order={2} size="h3">
        {title}
      </Title>
      {children}
    </Stack>
  </Paper>
);

function Facts({ facts }: { facts: [string, unknown][] }) {
  const { yes, no } = useCommonWords();
  return facts.map(([name, value], at) => (
    <Group key={at} justify="space-between" align="baseline" wrap="nowrap" fz="sm">
      <span className="detail">{name}</span>
      <span style={{ overflowWrap: "anywhere" }}>
        {typeof value === "boolean" ? (value ? yes : no) : showJson(value)}
      </span>
    </Group>
  ));
}

/** An `audio` element cannot send the user's credentials, so the file is fetched for it. */
function Recording({ call, bytes }: { call: string; bytes: number }) {
  const words = useWords();
  const {
    mutate,
    data: url,
    isPending,
  } = useMutation({
    async mutationFn() {
      const parts = Array.from({ length: Math.ceil(bytes / PART_BYTES) }, async (_, part) => {
        const headers = { range: `bytes=${part * PART_BYTES}-${(part + 1) * PART_BYTES - 1}` };
        return (await send("get", `/v1/calls/${call}/recording`, { headers })).blob();
      });
      return URL.createObjectURL(new Blob(await Promise.all(parts), { type: "audio/wav" }));
    },
  });
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  return url ? (
    <audio controls autoPlay src={url} aria-label={words.recording} style={{ width: "100%" }} />
  ) : (
    <Button variant="default" leftSection={<Play />} loading={isPending} onClick={() => mutate()}>
      {words.listen}
    </Button>
  );
}

function Details({ call }: { call: CallRecord }) {
  const words = useWords();
  const { nodes, recording, analysis, variables, tools, problems, usage } = call;
  const waits = call.latency.map((each) => each.listeningMs + each.thinkingMs + each.speakingMs);
  const wait = waits.sort((left, right) => left - right)[waits.length >> 1];
  const spent: [string, unknown][] = [
    [words.seconds, usage.seconds],
    [words.tokens, `${usage.inputTokens} / ${usage.outputTokens}`],
    [words.characters, usage.characters],
    [words.latency, wait === undefined ? "–" : `${wait} ms`],
  ];
  const lists: [string, [string, unknown][]][] = [
    [words.problems, (problems ?? []).map(({ atMs, message }) => [clock(atMs), sentence(message)])],
    [words.variables, Object.entries(variables)],
    [
      words.tools,
      tools.map(({ tool, atMs, status }) => [`${clock(atMs)} ${tool}`, status ?? words.noAnswer]),
    ],
    [words.usage, spent],
  ];
  return (
    <Stack gap="sm" w={{ md: 360 }}>
      {nodes && (
        <Card title={words.nodes}>
          <VisitList nodes={nodes} />
        </Card>
      )}
      {recording && (
        <Card title={words.recording}>
          <Recording call={call.id} bytes={recording.bytes} />
        </Card>
      )}
      {analysis && (
        <Card title={words.analysis}>
          <Text size="sm">{analysis.summary}</Text>
          <Facts facts={Object.entries(analysis.fields)} />
        </Card>
      )}
      {lists
        .filter(([, facts]) => facts.length > 0)
        .map(([title, facts]) => (
          <Card key={title} title={title}>
            <Facts facts={facts} />
          </Card>
        ))}
    </Stack>
  );
}

export default function CallPage() {
  const words = useWords();
  const language = useLanguage();
  const { call: id = "" } = useParams();
  const query = useQuery({
    queryKey: ["call", id],
    queryFn: () => api.get("/v1/calls/{call}", { call: id }),
  });
  return (
    <Loaded query={query}>
      {(call) => {
        const began = new Date(call.startedAt).toLocaleString(language, {
          dateStyle: "long",
          timeStyle: "short",
        });
        const about = [
          began,
          clock(call.durationMs),
          call.transferredTo && words.transferredTo(call.transferredTo),
        ];
        return (
          <Page
            title={callerName(call.direction === "inbound" ? call.from : call.to, call.line)}
            parent={{ title: words.title, href: "/calls" }}
            description={about.filter(Boolean).join(" · ")}
            actions={<EndingBadge ending={call.ending} />}
          >
            <Flex gap="md" direction={{ base: "column", md: "row" }} align={{ md: "flex-start" }}>
              <Stack flex={1}>
                <Card title={words.transcript}>
                  {call.transcript.length > 0 ? (
                    <Transcript {...call} />
                  ) : (
                    <span className="detail">{words.silent}</span>
                  )}
                </Card>
              </Stack>
              <Details call={call} />
            </Flex>
          </Page>
        );
      }}
    </Loaded>
  );
}
