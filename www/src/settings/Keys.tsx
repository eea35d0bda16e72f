import {
  Anchor,
  Badge,
  Checkbox,
  Group,
  MultiSelect,
  SimpleGrid,
  Stack,
  Table,
} from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useAgentNames, useAgents } from "../api/summaries";
import { type Ability, useSession } from "../session/session";
import { AddButton, ButtonsCell, Collection, NameCell } from "../ui/Collection";
import { Copyable } from "../ui/Copyable";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { Text } from "../ui/form";
import { TimeAgo } from "../ui/TimeAgo";
import { useCommonWords } from "../ui/words";
import { useWords } from "./words";

function NewKey({ close }: { close: () => void }) {
  const words = useWords();
  const common = useCommonWords();
  const { can } = useSession();
  const known = useAgents().data?.map(({ id, name }) => ({ value: id, label: name }));
  const [name = "", setName] = useState<string>();
  const [scopes, setScopes] = useState<Ability[]>(["read"]);
  const [agents, setAgents] = useState<string[]>([]);
  const grantable = (Object.keys(words.scopes) as Ability[]).filter((scope) =>
    can(scope === "voice" ? "admin" : scope),
  );
  const limitable = !scopes.includes("admin");
  const body = { name, scopes, agents: limitable && agents.length > 0 ? agents : undefined };
  return (
    <Dialog
      title={words.newKey}
      action={common.create}
      submit={() => api.post("/v1/keys", { body })}
      shows={({ key }) => <Copyable label={words.key} description={words.shownOnce} value={key} />}
      close={close}
    >
      <Text required data-autofocus label={common.name} value={name} onChange={setName} />
      <Checkbox.Group label={words.may} value={scopes} onChange={setScopes}>
        <SimpleGrid cols={2} spacing="xs" mt={6}>
          {grantable.map((scope) => (
            <Checkbox key={scope} value={scope} label={words.scopes[scope]} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      {limitable && (
        <MultiSelect
          label={words.agents}
          placeholder={agents.length === 0 ? words.everyAgent : undefined}
          data={known}
          value={agents}
          onChange={setAgents}
        />
      )}
    </Dialog>
  );
}

export function Keys() {
  const words = useWords();
  const keys = useQuery({ queryKey: ["keys"], queryFn: () => api.all("/v1/keys") });
  const agentName = useAgentNames();
  const [creating, setCreating] = useState(false);
  return (
    <>
      <Collection
        query={keys}
        icon={KeyRound}
        words={words.keys}
        action={<AddButton onClick={() => setCreating(true)}>{words.newKey}</AddButton>}
        columns={[useCommonWords().name, words.may, words.agents, words.created, ""]}
      >
        {({ id: key, name, person, connector, scopes, agents, createdAt }) => (
          <Table.Tr key={key}>
            <NameCell detail={[connector && words.connector, person].filter(Boolean).join(" · ")}>
              {name}
            </NameCell>
            <Table.Td w="45%">
              <Group gap={4}>
                {scopes.map((scope) => (
                  <Badge key={scope} color="gray">
                    {words.scopes[scope]}
                  </Badge>
                ))}
              </Group>
            </Table.Td>
            <Table.Td>{agents?.map(agentName).join(", ") ?? words.everyAgent}</Table.Td>
            <Table.Td c="dimmed">
              <TimeAgo time={createdAt} />
            </Table.Td>
            <ButtonsCell>
              <DeleteButton
                name={name}
                message={words.revokeHelp}
                remove={() => api.delete("/v1/keys/{key}", { key })}
              />
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      <Stack mt="xl" maw={680} gap="xs">
        <Copyable
          label={words.connectorAddress}
          description={words.connectorHelp}
          value={`${location.origin}/mcp`}
        />
        <Anchor href="/v1/reference" target="_blank" size="sm" w="fit-content">
          {words.reference}
        </Anchor>
      </Stack>
      {creating && <NewKey close={() => setCreating(false)} />}
    </>
  );
}
