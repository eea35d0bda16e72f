import { Button, Stack, Text as Prose } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useSession } from "../session/session";
import { fieldsOf, submitting, Text } from "../ui/form";
import { notify } from "../ui/notify";
import { FailureAlert } from "../ui/states";
import { useWords } from "./words";

export function Account() {
  const words = useWords();
  const { person, workspace } = useSession();
  const [body, onChange] = useState<Schemas["PasswordChange"]>();
  const field = fieldsOf({ value: body, onChange });
  const change = useMutation({
    async mutationFn() {
      await api.put("/v1/session/password", { body });
      onChange(undefined);
      notify(words.passwordChanged);
    },
    meta: { inline: true },
  });
  return (
    <form onSubmit={submitting(change.mutate)}>
      <Stack maw={420}>
        <div>
          <Prose fw={600}>{person?.name}</Prose>
          <div className="detail">
            {person?.email} · {words.roles[workspace.role]}
          </div>
        </div>
        <Text
          required
          type="password"
          autoComplete="current-password"
          label={words.currentPassword}
          {...field("current")}
        />
        <Text
          required
          type="password"
          autoComplete="new-password"
          minLength={10}
          label={words.newPassword}
          description={words.newPasswordHelp}
          {...field("password")}
        />
        <FailureAlert error={change.error} />
        <Button type="submit" w="fit-content" loading={change.isPending}>
          {words.changePassword}
        </Button>
      </Stack>
    </form>
  );
}
