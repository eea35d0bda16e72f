import { Badge, Group } from "@mantine/core";
import type { FlowSummary } from "../../api/summaries";
import { useWords } from "./words";

export function StateBadge({ flow: { version, changed } }: { flow: FlowSummary }) {
  const words = useWords();
  return (
    <Group gap="4px 6px">
      <Badge color={version ? "teal" : "gray"} flex="none">
        {version ? words.published(version) : words.draft}
      </Badge>
      {Boolean(version) && changed && (
        <Badge color="yellow" flex="none">
          {words.changed}
        </Badge>
      )}
    </Group>
  );
}
