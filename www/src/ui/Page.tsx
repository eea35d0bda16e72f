import { Anchor, Container, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

interface Props {
  title: string;
  /** The list that this screen is an item of. */
  parent?: { title: string; href: string };
  description?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A scrolling screen with its heading. Screens that fill the window use `height: 100%` instead. */
export function Page({ title, parent, description, actions, children }: Props) {
  useDocumentTitle(`${title} · Cauce`);
  return (
    <Container size={1400} px="xl" py="xl">
      <Stack gap="lg">
        <Group justify="space-between" align="flex-start">
          <Stack gap={4} flex="1 1 320px">
            <Group gap="xs" wrap="nowrap">
              {parent && (
                <>
                  <Anchor component={Link} href={parent.href} c="dimmed" fz="h1" lh={1.3}>
                    {parent.title}
                  </Anchor>
                  <ChevronRight />
                </>
              )}
              <Title order={1}>{title}</Title>
            </Group>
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
