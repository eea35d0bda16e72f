import { Anchor, Button, Group, Stack, Table, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { type LucideIcon, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { author } from "./author";
import { Listing } from "./Listing";
import { Empty, Loaded } from "./states";
import { TimeAgo } from "./TimeAgo";

interface Props<Item> {
  query: UseQueryResult<Item[]>;
  icon: LucideIcon;
  words: { title: string; help: string; none: string };
  /** The button that adds one. */
  action?: ReactNode;
  columns: string[];
  /** An item's cells, as a keyed row. */
  children: (item: Item) => ReactNode;
}

/** A table under its explanation, which is all there is to see while it is empty. */
export function Collection<Item>({ query, icon, words, action, columns, children }: Props<Item>) {
  return (
    <Loaded query={query}>
      {(items) =>
        items.length === 0 ? (
          <Empty icon={icon} title={words.none} description={words.help}>
            {action}
          </Empty>
        ) : (
          <Stack>
            <Group justify="space-between" wrap="nowrap" gap="xl">
              <Text size="sm" c="dimmed" maw={680}>
                {words.help}
              </Text>
              {action}
            </Group>
            <Listing label={words.title} columns={columns}>
              {items.map(children)}
            </Listing>
          </Stack>
        )
      }
    </Loaded>
  );
}

export const AddButton = (props: { onClick: () => void; loading?: boolean; children: string }) => (
  <Button flex="none" leftSection={<Plus />} {...props} />
);

interface NameProps {
  detail?: ReactNode;
  open?: () => void;
  children: string;
}

export const NameCell = ({ detail, open, children }: NameProps) => (
  <Table.Td style={{ overflowWrap: "anywhere" }}>
    {open ? (
      <Anchor
        component="button"
        size="sm"
        fw={600}
        c="inherit"
        ta="left"
        underline="never"
        data-opens
        onClick={open}
      >
        {children}
      </Anchor>
    ) : (
      <Text size="sm" fw={600}>
        {children}
      </Text>
    )}
    <Text size="xs" c="dimmed" lineClamp={2}>
      {detail}
    </Text>
  </Table.Td>
);

export const ButtonsCell = ({ children }: { children: ReactNode }) => (
  <Table.Td>
    <Group gap={4} justify="flex-end" wrap="nowrap">
      {children}
    </Group>
  </Table.Td>
);

export const ChangedCell = ({ item }: { item: { updatedAt: string; updatedBy: string } }) => (
  <Table.Td w={180}>
    <TimeAgo time={item.updatedAt} />
    <div className="detail">{author(item.updatedBy)}</div>
  </Table.Td>
);
