import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api } from "../../api/client";
import { notify } from "../../ui/notify";
import type { VoiceAgent } from "../data";
import { useWords } from "./words";

const TextCall = lazy(() => import("../trials/TextCall"));

/** Plays a call that goes round a ring which this transition is in. */
export function RingExample({ agent, transition }: { agent: VoiceAgent; transition: string }) {
  const words = useWords();
  const { data, isPending, mutate, reset } = useMutation({
    async mutationFn() {
      const { problems } = await api.get("/v1/agents/{agent}/check", { agent: agent.id });
      return problems.find((it) => it.example && it.transitions.includes(transition))?.example;
    },
    onSuccess: (example) => example ?? notify(words.noRingExample),
  });
  return (
    <>
      <Button size="compact-xs" variant="light" mt={4} loading={isPending} onClick={() => mutate()}>
        {words.ringExample}
      </Button>
      <Suspense>{data && <TextCall agent={agent} example={data} close={reset} />}</Suspense>
    </>
  );
}
