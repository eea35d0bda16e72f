import { Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, FileText } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../agents/agent";
import { LinkCell, linkNew } from "../agents/links";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { ButtonsCell, ChangedCell, Collection, NameCell } from "../ui/Collection";
import { download } from "../ui/download";
import { IconButton } from "../ui/IconButton";
import { Panel } from "../ui/Panel";
import { Loaded } from "../ui/states";
import { useCommonWords } from "../ui/words";
import { DeleteResource, Upload } from "./parts";
import { useWords } from "./words";

const DOCUMENT = "/v1/knowledge/{document}";
const BYTES = "application/octet-stream";

function Reading({ document, close }: { document: string; close: () => void }) {
  const words = useWords();
  const query = useQuery({
    queryKey: ["knowledge", document],
    queryFn: () => api.get(`${DOCUMENT}/text`, { document }),
  });
  return (
    <Panel title={document} close={close}>
      <div className="detail">{words.readText}</div>
      <Loaded query={query}>
        {({ text }) => (
          <Text size="sm" mt="sm" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
            {text}
          </Text>
        )}
      </Loaded>
    </Panel>
  );
}

export function Knowledge({ agent }: { agent?: Agent }) {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("write");
  const documents = useQuery({
    queryKey: ["knowledge"],
    queryFn: () => api.all("/v1/knowledge", { query: { limit: 500 } }),
  });
  const [open, setOpen] = useState<string>();
  const saveCopy = useMutation({
    mutationFn: async (document: string) =>
      download(document, await api.bytes(DOCUMENT, { document }), BYTES),
  });

  async function write(document: string, content: File, etag: string | null) {
    await api.write(DOCUMENT, { document, content, type: BYTES, etag });
    if (etag === null) await linkNew(agent, "knowledge", document);
  }

  const upload = writes && (
    <Upload
      label={words.uploadDocuments}
      accept=".pdf,.md,.markdown,.txt"
      existing={documents.data}
      idOf={(name) => name}
      write={write}
    />
  );
  return (
    <>
      <Collection
        query={documents}
        icon={FileText}
        words={words.knowledge}
        action={upload}
        columns={[...(agent ? [words.used] : []), common.name, words.size, words.changed, ""]}
      >
        {(item) => (
          <Table.Tr key={item.id}>
            {agent && <LinkCell agent={agent} list="knowledge" id={item.id} label={item.id} />}
            <NameCell open={() => setOpen(item.id)}>{item.id}</NameCell>
            <Table.Td>{words.characters(item.characters)}</Table.Td>
            <ChangedCell item={item} />
            <ButtonsCell>
              <IconButton
                icon={Download}
                label={common.download}
                onClick={() => saveCopy.mutate(item.id)}
              />
              {writes && (
                <DeleteResource
                  item={item}
                  remove={() => api.delete(DOCUMENT, { document: item.id })}
                />
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open && <Reading document={open} close={() => setOpen(undefined)} />}
    </>
  );
}
