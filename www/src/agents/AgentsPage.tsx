import { Badge, Table } from "@mantine/core";
import { Bot } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import { useAgents } from "../api/summaries";
import { useLanguage } from "../i18n";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, NameCell } from "../ui/Collection";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { freeId, slug } from "../ui/ids";
import { Listing } from "../ui/Listing";
import { localeName, usualLocale } from "../ui/locales";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import { useCommonWords } from "../ui/words";
import { type AgentFile, agentFile } from "./agent";
import { Basics } from "./General";
import { useWords } from "./words";

function NewAgent({ taken, close }: { taken: string[]; close: () => void }) {
  const words = useWords();
  const common = useCommonWords();
  const [, navigate] = useLocation();
  const [file, setFile] = useState<AgentFile>({
    format: 1,
    id: "",
    name: "",
    locale: usualLocale(useLanguage()),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });

  async function create() {
    const id = freeId(slug(file.name) || "agent", taken, "-");
    await agentFile(id).write({ ...file, id }, null);
    navigate(`/agents/${id}`);
  }

  return (
    <Dialog title={words.create} action={common.create} submit={create} close={close}>
      <Basics value={file} onChange={(file) => file && setFile(file)} />
    </Dialog>
  );
}

export default function AgentsPage() {
  const words = useWords();
  const common = useCommonWords();
  const [, navigate] = useLocation();
  const language = useLanguage();
  const creates = useSession().can("write");
  const agents = useAgents();
  const [creating, setCreating] = useState(false);
  const add = creates && <AddButton onClick={() => setCreating(true)}>{words.create}</AddButton>;
  const columns = [common.name, words.tabs.flows, words.tabs.model, words.changed, ""];

  return (
    <Page
      title={words.title}
      description={words.description}
      actions={Boolean(agents.data?.length) && add}
    >
      <Loaded query={agents}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty
              icon={Bot}
              title={words.none}
              description={creates ? words.noneHelp : words.noneShared}
            >
              {add}
            </Empty>
          ) : (
            <Listing label={words.title} columns={columns}>
              {agents.map(({ id, name, locale, flows, model, updatedAt, access }) => (
                <Table.Tr key={id}>
                  <NameCell
                    detail={localeName(locale, language)}
                    open={() => navigate(`/agents/${id}`)}
                  >
                    {name}
                  </NameCell>
                  <Table.Td>{words.flowCount(flows.length)}</Table.Td>
                  <Table.Td>{model ?? words.builtIn}</Table.Td>
                  <Table.Td>
                    <TimeAgo time={updatedAt} />
                  </Table.Td>
                  <ButtonsCell>
                    {access === "write" ? (
                      <DeleteButton
                        name={name}
                        message={words.deleteHelp}
                        remove={() => api.delete("/v1/agents/{agent}", { agent: id })}
                      />
                    ) : (
                      <Badge color="gray" miw="max-content">
                        {common.readOnly}
                      </Badge>
                    )}
                  </ButtonsCell>
                </Table.Tr>
              ))}
            </Listing>
          )
        }
      </Loaded>
      {creating && (
        <NewAgent taken={agents.data?.map(({ id }) => id) ?? []} close={() => setCreating(false)} />
      )}
    </Page>
  );
}
