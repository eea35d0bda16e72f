import { Button, Select, Table } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { Link } from "wouter";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { Collection, NameCell } from "../ui/Collection";
import { choices } from "../ui/form";
import { useCommonWords } from "../ui/words";
import type { Agent } from "./agent";
import { useWords } from "./words";

async function loadPeople(agent: string) {
  const [members, shares] = await Promise.all([
    api.all("/v1/members"),
    api.all("/v1/agents/{agent}/shares", { agent }),
  ]);
  return members.map((member) => ({
    ...member,
    access: shares.find((share) => share.member === member.id)?.access,
  }));
}

export function Sharing({ agent: { id: agent, writes } }: { agent: Agent }) {
  const words = useWords();
  const invites = useSession().can("admin");
  const people = useQuery({ queryKey: ["shares", agent], queryFn: () => loadPeople(agent) });
  const share = useMutation({
    async mutationFn({ member, access }: { member: string; access: string | null }) {
      const path = "/v1/agents/{agent}/shares/{member}";
      if (access === "read" || access === "write") {
        await api.put(path, { agent, member, body: { access } });
      } else await api.delete(path, { agent, member });
    },
  });
  const invite = invites && (
    <Button component={Link} href="/settings/members" variant="default" flex="none">
      {words.invite}
    </Button>
  );
  return (
    <Collection
      query={people}
      icon={Users}
      words={words.sharing}
      action={invite}
      columns={[useCommonWords().name, words.access]}
    >
      {({ id: member, name, email, role, access }) => (
        <Table.Tr key={member}>
          <NameCell detail={email}>{name}</NameCell>
          <Table.Td w={280}>
            {role === "admin" || role === "owner" ? (
              words.administers
            ) : writes ? (
              <Select
                aria-label={words.accessOf(name)}
                data={choices(words.accesses)}
                value={access ?? ""}
                onChange={(access) => share.mutate({ member, access })}
              />
            ) : (
              words.accesses[access ?? ""]
            )}
          </Table.Td>
        </Table.Tr>
      )}
    </Collection>
  );
}
