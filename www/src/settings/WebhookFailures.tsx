import { Badge, Stack, Table, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { own } from "../records";
import { useSession } from "../session/session";
import { NameCell } from "../ui/Collection";
import { Listing } from "../ui/Listing";
import { sentence } from "../ui/sentence";
import { TimeAgo } from "../ui/TimeAgo";
import { useWords } from "./words";

const COLORS = { retrying: "yellow", failed: "red", sent: "teal" };

/** The latest notifications that did not arrive at once. Nothing while there are none. */
export function WebhookFailures() {
  const { failures: words, eventNames } = useWords();
  const failures = useQuery({
    queryKey: ["webhook failures"],
    queryFn: () => api.get("/v1/webhooks/failures", { query: { limit: 20 } }),
    enabled: useSession().can("conversations"),
  }).data?.items;
  if (!failures?.length) return null;
  return (
    <Stack gap="xs" mt="xl">
      <Title order={2}>{words.title}</Title>
      <Listing label={words.title} columns={words.columns}>
        {failures.map(({ id, url, type, state, cause, failedAt }) => (
          <Table.Tr key={`${id} ${url}`}>
            <NameCell detail={url}>{own(eventNames, type) ?? type}</NameCell>
            <Table.Td>{sentence(cause)}</Table.Td>
            <Table.Td>
              <TimeAgo time={failedAt} />
            </Table.Td>
            <Table.Td>
              <Badge color={COLORS[state]} miw="max-content">
                {words.states[state]}
              </Badge>
            </Table.Td>
          </Table.Tr>
        ))}
      </Listing>
    </Stack>
  );
}
