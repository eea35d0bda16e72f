/** Which of the workspace's flows, skills, documents and tools an agent uses. Changes save at once. */
import { Checkbox, Table } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { queryClient } from "../api/queries";
import { useStored } from "../ui/draft";
import { type Agent, agentFile } from "./agent";

type List = "flows" | "skills" | "knowledge" | "tools";

/** A link to a document may leave out its extension. */
const names = (list: List, id: string) => (link: string) =>
  link === id || (list === "knowledge" && link === id.replace(/\.[^.]*$/, ""));

async function setLink(agent: string, list: List, id: string, linked: boolean) {
  const stored = agentFile(agent);
  const { value: file, etag } = await stored.read();
  const others = file[list]?.filter((link) => !names(list, id)(link)) ?? [];
  await stored.write({ ...file, [list]: linked ? [...others, id] : others }, etag);
  await queryClient.invalidateQueries({ queryKey: stored.key });
}

/** What is added from an agent's page is meant for that agent. */
export const linkNew = async (agent: Agent | undefined, list: List, id: string) =>
  agent?.writes && setLink(agent.id, list, id, true);

interface Props {
  agent: Agent;
  list: List;
  id: string;
  label: string;
}

export function LinkCell({ agent, list, id, label }: Props) {
  const file = useStored(agentFile(agent.id)).data;
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (linked: boolean) => setLink(agent.id, list, id, linked),
    scope: { id: `links of ${agent.id}` },
  });
  return (
    <Table.Td w={1}>
      <Checkbox
        aria-label={label}
        disabled={!agent.writes}
        checked={isPending ? variables : (file?.[list]?.some(names(list, id)) ?? false)}
        onChange={(event) => mutate(event.currentTarget.checked)}
      />
    </Table.Td>
  );
}
