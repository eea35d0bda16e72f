import { Anchor, Button, Group, Stack, Table, Text, TextInput } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { type LucideIcon, Plus, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { author } from "./author";
import { fold } from "./ids";
import { Listing } from "./Listing";
import { Empty, Loaded } from "./states";
import { TimeAgo } from "./TimeAgo";
import { useCommonWords } from "./words";

/** A row takes some milliseconds to draw, and a workspace may have thousands of documents. */
const ROWS_AT_ONCE = 50;
const SEARCHED = ["id", "name", "email"];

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
export function Collection<Item extends object>(props: Props<Item>) {
  const { query, icon, words, action } = props;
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
            <Rows {...props} items={items} />
          </Stack>
        )
      }
    </Loaded>
  );
}

/** A long list can be searched, and is drawn a part at a time. */
function Rows<Item extends object>(props: Props<Item> & { items: Item[] }) {
  const { items, words, columns, children } = props;
  const common = useCommonWords();
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const wanted = fold(search.trim());
  const matches = ([field, value]: [string, unknown]) =>
    SEARCHED.includes(field) && fold(String(value)).includes(wanted);
  const found = wanted ? items.filter((item) => Object.entries(item).some(matches)) : items;
  return (
    <>
      {(search || items.length > ROWS_AT_ONCE) && (
        <TextInput
          type="search"
          aria-label={common.search}
          placeholder={common.search}
          leftSection={<Search />}
          maw={320}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <Listing label={words.title} columns={columns}>
        {found.slice(0, shown).map(children)}
      </Listing>
      {found.length > shown && (
        <Button variant="subtle" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {common.more(found.length - shown)}
        </Button>
      )}
    </>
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
