import { Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";

/** A titled part of a side panel. */
export const Block = ({ title, children }: { title: string; children: ReactNode }) => (
  <Stack gap={4}>
    <Title order={3} fz="xs" c="dimmed">
      {title}
    </Title>
    {children}
  </Stack>
);
