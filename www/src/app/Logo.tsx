import { Group, Text } from "@mantine/core";

export function Logo({ named = true }: { named?: boolean }) {
  return (
    <Group gap={10} wrap="nowrap">
      <img src="favicon.svg" alt={named ? "" : "Cauce"} width={28} height={28} />
      {named && (
        <Text fw={700} size="lg" lts={-0.3}>
          Cauce
        </Text>
      )}
    </Group>
  );
}
