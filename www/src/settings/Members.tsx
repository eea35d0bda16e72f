import { Radio, Select, Stack, Table, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, Collection, NameCell } from "../ui/Collection";
import { confirm } from "../ui/confirm";
import { Copyable } from "../ui/Copyable";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { Text } from "../ui/form";
import { Listing } from "../ui/Listing";
import { Loaded } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import { useCommonWords } from "../ui/words";
import { useWords } from "./words";

type Role = Schemas["Role"];

/** The roles that the user may give and take away. */
function useGrantable(): Role[] {
  const { workspace, can } = useSession();
  if (!can("admin")) return [];
  return ["viewer", "editor", "admin", ...(workspace.role === "owner" ? ["owner" as const] : [])];
}

function Invite({ close }: { close: () => void }) {
  const words = useWords();
  const [email = "", setEmail] = useState<string>();
  const [role, setRole] = useState<Role>("editor");
  return (
    <Dialog
      title={words.inviteTitle}
      action={words.createLink}
      submit={() => api.post("/v1/invitations", { body: { email, role } })}
      shows={({ url }) => (
        <Copyable label={words.link} description={words.linkHelp(email)} value={url} />
      )}
      close={close}
    >
      <Text
        required
        data-autofocus
        type="email"
        label={words.email}
        value={email}
        onChange={setEmail}
      />
      <Radio.Group label={words.role} value={role} onChange={setRole}>
        <Stack gap="xs" mt={6}>
          {useGrantable().map((role) => (
            <Radio
              key={role}
              value={role}
              label={words.roles[role]}
              description={words.roleHelp[role]}
            />
          ))}
        </Stack>
      </Radio.Group>
    </Dialog>
  );
}

function Invitations() {
  const words = useWords();
  const query = useQuery({ queryKey: ["invitations"], queryFn: () => api.all("/v1/invitations") });
  return (
    <Loaded query={query}>
      {(invitations) =>
        invitations.length > 0 && (
          <Stack gap="xs" mt="xl">
            <Title order={2}>{words.invitations}</Title>
            <Listing
              label={words.invitations}
              columns={[words.email, words.role, words.expires, ""]}
            >
              {invitations.map(({ id: invitation, email, role, expiresAt }) => (
                <Table.Tr key={invitation}>
                  <NameCell>{email}</NameCell>
                  <Table.Td>{words.roles[role]}</Table.Td>
                  <Table.Td c="dimmed">
                    <TimeAgo time={expiresAt} />
                  </Table.Td>
                  <ButtonsCell>
                    <DeleteButton
                      name={email}
                      message={words.withdrawHelp}
                      remove={() => api.delete("/v1/invitations/{invitation}", { invitation })}
                    />
                  </ButtonsCell>
                </Table.Tr>
              ))}
            </Listing>
          </Stack>
        )
      }
    </Loaded>
  );
}

function MemberRow({ id: member, name, email, role }: Schemas["Member"]) {
  const words = useWords();
  const common = useCommonWords();
  const isMe = useSession().person?.id === member;
  const grantable = useGrantable();
  const manages = grantable.includes(role);
  const { mutate } = useMutation({
    mutationFn: (role: Role) => api.put("/v1/members/{member}", { member, body: { role } }),
  });

  function appoint(role: Role) {
    if (!isMe) return mutate(role);
    const question = { title: words.ownRole, message: words.ownRoleHelp, action: common.save };
    confirm({ ...question, onConfirm: () => mutate(role) });
  }

  return (
    <Table.Tr>
      <NameCell detail={email}>{isMe ? words.you(name) : name}</NameCell>
      <Table.Td w={220}>
        {manages ? (
          <Select
            aria-label={words.roleOf(name)}
            data={grantable.map((value) => ({ value, label: words.roles[value] }))}
            value={role}
            onChange={(role) => role && appoint(role)}
          />
        ) : (
          words.roles[role]
        )}
      </Table.Td>
      <ButtonsCell>
        {manages && (
          <DeleteButton
            name={name}
            message={words.removeHelp}
            remove={() => api.delete("/v1/members/{member}", { member })}
          />
        )}
      </ButtonsCell>
    </Table.Tr>
  );
}

export function Members() {
  const words = useWords();
  const administers = useSession().can("admin");
  const members = useQuery({ queryKey: ["members"], queryFn: () => api.all("/v1/members") });
  const [inviting, setInviting] = useState(false);
  return (
    <>
      <Collection
        query={members}
        icon={Users}
        words={words.members}
        action={
          administers && <AddButton onClick={() => setInviting(true)}>{words.invite}</AddButton>
        }
        columns={[useCommonWords().name, words.role, ""]}
      >
        {(member) => <MemberRow key={member.id} {...member} />}
      </Collection>
      {administers && <Invitations />}
      {inviting && <Invite close={() => setInviting(false)} />}
    </>
  );
}
