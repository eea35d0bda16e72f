import {
  Alert,
  Button,
  Center,
  Group,
  Paper,
  Stack,
  Text,
  TextInput,
  type TextInputProps,
  Title,
} from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { hasStatus } from "../api/client";
import { Logo } from "../app/Logo";
import { Preferences } from "../app/Preferences";
import { FailureAlert } from "../ui/states";
import { useWords } from "./words";

interface Props {
  title: string;
  help: string;
  action: string;
  /** What to say when the server does not recognize the credentials. */
  refusal: string;
  submit: (field: (name: string) => string) => Promise<unknown>;
  links?: ReactNode;
  children: ReactNode;
}

/** Every field before signing in is required, so none is marked. */
export const Answer = (props: TextInputProps) => (
  <TextInput required withAsterisk={false} {...props} />
);

export function NewPassword() {
  const words = useWords();
  return (
    <Answer
      name="password"
      type="password"
      label={words.password}
      description={words.newPasswordHelp}
      autoComplete="new-password"
      minLength={10}
    />
  );
}

/** The form of every screen that comes before signing in. */
export function Doorway({ title, help, action, refusal, submit, links, children }: Props) {
  useDocumentTitle(`${title} · Cauce`);
  const attempt = useMutation({
    mutationFn: (form: FormData) => submit((name) => form.get(name) as string),
    meta: { inline: true },
  });
  return (
    <Center component="main" mih="100%" p="md" bg="var(--sunken)">
      <Stack w={400} maw="100%">
        <Group gap={2}>
          <Logo />
          <Group gap={2} ml="auto">
            <Preferences />
          </Group>
        </Group>
        <Paper withBorder shadow="xs" p="xl" radius="lg">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              attempt.mutate(new FormData(event.currentTarget));
            }}
          >
            <Stack>
              <Stack gap={4}>
                <Title order={1}>{title}</Title>
                <Text c="dimmed" size="sm">
                  {help}
                </Text>
              </Stack>
              {children}
              {hasStatus(attempt.error, 401) ? (
                <Alert color="red">{refusal}</Alert>
              ) : (
                <FailureAlert error={attempt.error} />
              )}
              <Button type="submit" loading={attempt.isPending} mt={4}>
                {action}
              </Button>
            </Stack>
          </form>
        </Paper>
        <Stack gap={6} align="center" fz="sm">
          {links}
        </Stack>
      </Stack>
    </Center>
  );
}
