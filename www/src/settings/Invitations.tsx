import { Radio, Stack, Table, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { ButtonsCell, NameCell } from "../ui/Collection";
import { Copyable } from "../ui/Copyable";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { Text } from "../ui/form";
import { Listing } from "../ui/Listing";
import { Loaded } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import { type Role, useGrantable } from "./roles";
import { useWords } from "./words";

export function Invite({ close }: { close: () => void }) {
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

export function Invitations() {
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
