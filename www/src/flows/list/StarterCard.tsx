import { Group, Stack, Text } from "@mantine/core";
import { ChevronRight } from "lucide-react";
import { Fragment } from "react";
import { NodeIcon } from "../NodeIcon";
import { type StarterId, STARTERS } from "./starters";
import { useWords } from "./words";

export function StarterCard({ id }: { id: StarterId }) {
  const { name, help } = useWords().starters[id];
  return (
    <Stack component="span" gap={2}>
      <Group component="span" gap={2} mb={8} c="dimmed">
        {STARTERS[id].shape.map((type, index) => (
          <Fragment key={type}>
            {index > 0 && <ChevronRight />}
            <NodeIcon type={type} size={28} />
          </Fragment>
        ))}
      </Group>
      <Text span size="sm" fw={600}>
        {name}
      </Text>
      <Text span size="xs" c="dimmed">
        {help}
      </Text>
    </Stack>
  );
}
