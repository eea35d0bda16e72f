import { Badge, Button, Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Play, Zap } from "lucide-react";
import type { Agent } from "../agents/agent";
import { LinkCell } from "../agents/links";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, Collection, NameCell } from "../ui/Collection";
import { useDraft } from "../ui/draft";
import { DraftPanel } from "../ui/DraftForm";
import { Text } from "../ui/form";
import { FormPanel } from "../ui/Panel";
import { useOpenPanel, useUnsaved } from "../ui/unsaved";
import { useCommonWords } from "../ui/words";
import { DeleteResource } from "./parts";
import { type Tool, toolFile } from "./tool";
import { ToolFields } from "./ToolFields";
import { Trial } from "./Trial";
import { useWords } from "./words";

function NewTool({ taken, ...props }: { taken: string[]; close: () => void }) {
  const words = useWords();
  const [typed, setTyped] = useUnsaved<Tool & { id?: string }>(["new tool"]);
  const { id = "", ...tool } = typed ?? { kind: "http" };
  function close() {
    setTyped(undefined);
    props.close();
  }
  const invalid = taken.includes(id);
  const save = () => toolFile(id).write(tool, null);
  return (
    <FormPanel writes title={words.newTool} {...{ invalid, save, close }}>
      <Text
        required
        data-autofocus
        label={words.toolName}
        description={words.toolNameHelp}
        error={invalid && words.taken}
        value={id}
        onChange={(name = "") => setTyped({ ...tool, id: name.replace(/\s/g, "_") })}
      />
      <ToolFields value={tool} onChange={(tool) => tool && setTyped({ ...tool, id })} />
    </FormPanel>
  );
}

function ToolForm({ id, close }: { id: string; close: () => void }) {
  const draft = useDraft(toolFile(id), close);
  const writes = useSession().can("write");
  return (
    <DraftPanel title={id} labels={useWords().fields} {...{ draft, writes, close }}>
      <ToolFields value={draft.value} onChange={draft.onChange} />
    </DraftPanel>
  );
}

export function Tools({ agent }: { agent?: Agent }) {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("write");
  const tools = useQuery({ queryKey: ["tools"], queryFn: () => api.all("/v1/tools") });
  const [open = {}, setOpen] = useOpenPanel<{ edit?: string; try?: string; add?: true }>("tools");
  const tried = tools.data?.find(({ id }) => id === open.try);
  const close = () => setOpen(undefined);
  const add = <AddButton onClick={() => setOpen({ add: true })}>{words.newTool}</AddButton>;
  return (
    <>
      <Collection
        query={tools}
        icon={Zap}
        words={words.tools}
        action={writes && add}
        columns={[...(agent ? [words.usedByModel] : []), common.name, words.does, ""]}
      >
        {(tool) => (
          <Table.Tr key={tool.id}>
            {agent && <LinkCell agent={agent} list="tools" id={tool.id} label={tool.id} />}
            <NameCell detail={tool.description} open={() => setOpen({ edit: tool.id })}>
              {tool.id}
            </NameCell>
            <Table.Td style={{ overflowWrap: "anywhere" }}>
              <div className="code">
                {tool.dataset
                  ? `${words.fields.dataset}: ${tool.dataset}`
                  : `${tool.method ?? "GET"} ${tool.url}`}
              </div>
              {tool.writes && <Badge color="orange">{words.writes}</Badge>}
            </Table.Td>
            <ButtonsCell>
              {writes && (
                <>
                  <Button
                    variant="default"
                    size="xs"
                    flex="none"
                    leftSection={<Play />}
                    aria-label={words.tryNamed(tool.id)}
                    onClick={() => setOpen({ try: tool.id })}
                  >
                    {words.try}
                  </Button>
                  <DeleteResource
                    item={tool}
                    remove={() => api.delete("/v1/tools/{tool}", { tool: tool.id })}
                  />
                </>
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open.add && <NewTool taken={tools.data?.map(({ id }) => id) ?? []} close={close} />}
      {open.edit && <ToolForm id={open.edit} close={close} />}
      {tried && <Trial tool={tried} close={close} />}
    </>
  );
}
