import { Select, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, Users } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useSession } from "../session/session";
import { randomId } from "../ui/bytes";
import { AddButton, ButtonsCell, Collection, NameCell } from "../ui/Collection";
import { confirm } from "../ui/confirm";
import { Copyable } from "../ui/Copyable";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { useCommonWords } from "../ui/words";
import { Invitations, Invite } from "./Invitations";
import { type Role, useGrantable } from "./roles";
import { useWords } from "./words";

function ResetPassword({ name, email, close }: Schemas["Member"] & { close: () => void }) {
  const words = useWords();
  const [password] = useState(() => randomId().slice(0, 16));
  return (
    <Dialog
      title={words.resetPassword(name)}
      action={words.reset}
      submit={() => api.put("/v1/accounts/{email}/password", { email, body: { password } })}
      shows={() => (
        <Copyable label={words.newPassword} description={words.handOver(email)} value={password} />
      )}
      close={close}
    >
      <Text size="sm">{words.resetHelp}</Text>
    </Dialog>
  );
}

function MemberRow(props: Schemas["Member"]) {
  const { id: member, name, email, role } = props;
  const words = useWords();
  const common = useCommonWords();
  const { person, runsServer } = useSession();
  const isMe = person?.id === member;
  const [resetting, setResetting] = useState(false);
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
        {runsServer && !isMe && (
          <IconButton
            icon={KeyRound}
            label={words.resetPassword(name)}
            onClick={() => setResetting(true)}
          />
        )}
        {resetting && <ResetPassword {...props} close={() => setResetting(false)} />}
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
