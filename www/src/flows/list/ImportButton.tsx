import { Button, FileButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useRef } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import { freeId, slug } from "../../ui/ids";
import { notify, notifyFailure } from "../../ui/notify";
import { prettyJson } from "../../json";
import { Imported } from "../insight/Imported";
import { readFlowFile, readTypebot } from "./files";
import { useWords } from "./words";

/** A file never replaces a flow: if its id is taken, it gets another. */
export function ImportButton({ taken }: { taken: string[] }) {
  const words = useWords();
  const [, navigate] = useLocation();
  const reset = useRef<() => void>(null);
  const {
    mutate,
    isPending,
    data: converted,
  } = useMutation({
    async mutationFn(file: File) {
      const bot = await readTypebot(file);
      if (bot) {
        const id = freeId(
          slug(typeof bot.name === "string" ? bot.name : "") || "typebot",
          taken,
          "-",
        );
        return api.post("/v1/flows/import/typebot", { body: { export: bot, id } });
      }
      const flow = await readFlowFile(file);
      const id = freeId(flow.id, taken, "-");
      await api.write("/v1/flows/{flow}", {
        flow: id,
        content: prettyJson({ ...flow, id }),
        etag: null,
      });
      if (id !== flow.id) notify(words.importedAs(id));
      navigate(`/flows/${id}`);
    },
    onError: (error) => notifyFailure(error, words.notAFlow),
    onSettled: () => reset.current?.(),
    meta: { inline: true },
  });
  if (converted) return <Imported {...converted} />;
  return (
    <FileButton accept=".json" resetRef={reset} onChange={(file) => file && mutate(file)}>
      {(props) => (
        <Button {...props} variant="default" leftSection={<Upload />} loading={isPending}>
          {words.import}
        </Button>
      )}
    </FileButton>
  );
}
