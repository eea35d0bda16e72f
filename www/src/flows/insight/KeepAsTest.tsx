import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { api } from "../../api/client";
import { useSession } from "../../session/session";
import { notify } from "../../ui/notify";
import { useWords } from "./words";

/** Saves as a test the run that an entry of a conversation belongs to, or else its last run. */
export function KeepAsTest({ conversation, entry }: { conversation: string; entry?: number }) {
  const words = useWords();
  const keep = useMutation({
    mutationFn: () =>
      api.post("/v1/conversations/{conversation}/tests", { conversation, body: { entry } }),
    onSuccess: ({ scenario }) => notify(words.kept(scenario.flow ?? "")),
  });
  if (!useSession().can("write")) return null;
  return (
    <Button
      variant="default"
      size="xs"
      mt="md"
      leftSection={<FlaskConical />}
      loading={keep.isPending}
      onClick={() => keep.mutate()}
    >
      {words.keep}
    </Button>
  );
}
