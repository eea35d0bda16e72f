import { Container, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props {
  title: string;
  description?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A scrolling screen with its heading. Screens that fill the window use `height: 100%` instead. */
export function Page({ title, description, actions, children }: Props) {
  useDocumentTitle(`${title} · Cauce`);
  return (
    <Container size={1200} px="xl" py="xl">
      <Stack gap="lg">
        <Group justify="space-between" align="flex-start">
          <Stack gap={4} flex="1 1 320px">
            <Title order={1}>{title}</Title>
            {description && (
              <Text c="dimmed" size="sm" maw={640}>
                {description}
              </Text>
            )}
          </Stack>
          <Group gap="xs">{actions}</Group>
        </Group>
        {children}
      </Stack>
    </Container>
  );
}
