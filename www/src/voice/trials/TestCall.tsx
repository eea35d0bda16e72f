import { Alert, Button, Drawer, SimpleGrid, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Phone, PhoneOff } from "lucide-react";
import { useEffect, useState } from "react";
import { call } from "../../../../crates/voice/web/microphone.js";
import { api, hasStatus } from "../../api/client";
import { type Phrase, sentence } from "../../ui/sentence";
import { FailureAlert } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { Transcript } from "../calls/parts";
import type { CallRecord, VoiceAgent } from "../data";
import { useWords as useVoiceWords } from "../words";
import { type Values, Variables } from "./Variables";
import { useWords } from "./words";

const KEYS = "123456789*0#";

/** The kinds of a record's entries that are shown as they come. */
interface Entry {
  said?: CallRecord["transcript"][number];
  entered?: NonNullable<CallRecord["nodes"]>[number];
  problem?: { message: Phrase };
}

export function TestCall({ agent, close }: { agent: VoiceAgent; close: () => void }) {
  const words = useWords();
  const [variables, setVariables] = useState<Values>();
  const [entries, setEntries] = useState<Entry[]>([]);
  const [end, setEnd] = useState<{ error?: string }>();
  const [line, setLine] = useState<Awaited<ReturnType<typeof call>>>();
  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      setEntries([]);
      setEnd(undefined);
      return call({
        ...(await api.post("/v1/agents/{agent}/test-calls", { agent: agent.id })),
        variables,
        onEntry: (entry) => setEntries((earlier) => [...earlier, entry]),
        onEnd: (error) => setEnd({ error }),
      });
    },
    onSuccess: setLine,
    meta: { inline: true },
  });
  useEffect(() => line?.hangUp, [line]);

  const live = end || isPending ? undefined : line;
  const nodes = entries.flatMap(({ entered }) => entered ?? []);
  const explained = hasStatus(error, 409)
    ? words.noHost
    : error instanceof DOMException && words.noMicrophone;
  const warnings = [
    explained,
    end?.error,
    ...entries.map(({ problem }) => problem && sentence(problem.message)),
  ];
  return (
    <Drawer
      opened
      position="right"
      size={480}
      title={useVoiceWords().testCall}
      onClose={close}
      closeOnClickOutside={false}
      withCloseButton={!isPending}
      closeOnEscape={!isPending}
      closeButtonProps={{ "aria-label": useCommonWords().close }}
    >
      <Stack gap="sm">
        <span className="detail">{words.testHelp}</span>
        {live ? (
          <>
            <Button color="red.9" leftSection={<PhoneOff />} onClick={live.hangUp}>
              {words.hangUp}
            </Button>
            <SimpleGrid
              cols={3}
              spacing={6}
              verticalSpacing={6}
              role="group"
              aria-label={words.keypad}
            >
              {[...KEYS].map((key) => (
                <Button key={key} variant="default" size="xs" onClick={() => live.press(key)}>
                  {key}
                </Button>
              ))}
            </SimpleGrid>
          </>
        ) : (
          <>
            <Variables agent={agent} value={variables} onChange={setVariables} />
            <Button leftSection={<Phone />} loading={isPending} onClick={() => mutate()}>
              {words.call}
            </Button>
          </>
        )}
        {warnings.filter(Boolean).map((warning, at) => (
          <Alert key={at} color="yellow">
            {warning}
          </Alert>
        ))}
        {!explained && <FailureAlert error={error} />}
        <Transcript
          transcript={entries.flatMap(({ said }) => (said?.text ? said : []))}
          nodes={nodes.length > 1 ? nodes : []}
        />
        {end && !end.error && <span className="detail">{words.ended}</span>}
      </Stack>
    </Drawer>
  );
}
