import { Anchor, Menu, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CloudOff, Copy, Download, Ellipsis, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { type FlowSummary, useAgentNames } from "../../api/summaries";
import { parseJson, prettyJson } from "../../json";
import { useSession } from "../../session/session";
import { ButtonsCell, ChangedCell } from "../../ui/Collection";
import { confirm } from "../../ui/confirm";
import { download } from "../../ui/download";
import { IconButton } from "../../ui/IconButton";
import { freeId } from "../../ui/ids";
import { useCommonWords } from "../../ui/words";
import { useKept } from "../draft/kept";
import { fileName } from "./files";
import { StateBadge } from "./StateBadge";
import { useWords } from "./words";

interface Props {
  summary: FlowSummary;
  taken: string[];
}

function Actions({ summary, taken }: Props) {
  const words = useWords();
  const common = useCommonWords();
  const { can } = useSession();
  const { mutate: run } = useMutation({ mutationFn: (action: () => Promise<unknown>) => action() });
  const flow = summary.id;
  const kept = useKept(flow);
  const name = summary.name || flow;
  const text = async () => (await api.read("/v1/flows/{flow}", { flow })).text;

  async function duplicate() {
    const id = freeId(flow, taken, "-");
    const content = prettyJson({
      ...(parseJson(await text()) as object),
      id,
      name: words.copyOf(name),
    });
    await api.write("/v1/flows/{flow}", { flow: id, content, etag: null });
  }

  const unpublish = () =>
    confirm({
      title: name,
      message: words.unpublishHelp,
      action: words.unpublish,
      onConfirm: () => run(() => api.post("/v1/flows/{flow}/unpublish", { flow })),
    });

  const remove = () =>
    confirm({
      title: words.deleteTitle(name),
      message: words.deleteHelp(summary.agents.length),
      onConfirm: () =>
        run(async () => {
          await api.delete("/v1/flows/{flow}", { flow, headers: { "if-match": summary.etag } });
          kept.work.forget();
          kept.scenario.forget();
        }),
    });

  return (
    <Menu>
      <Menu.Target>
        <IconButton icon={Ellipsis} label={words.actions(name)} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          leftSection={<Download />}
          onClick={() => run(async () => download(fileName(flow), await text()))}
        >
          {words.export}
        </Menu.Item>
        {can("write") && (
          <Menu.Item leftSection={<Copy />} onClick={() => run(duplicate)}>
            {words.duplicate}
          </Menu.Item>
        )}
        {can("publish") && Boolean(summary.version) && (
          <Menu.Item leftSection={<CloudOff />} onClick={unpublish}>
            {words.unpublish}
          </Menu.Item>
        )}
        {can("write") && (
          <Menu.Item leftSection={<Trash2 />} c="var(--mantine-color-error)" onClick={remove}>
            {common.delete}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

export function FlowRow({ summary, taken }: Props) {
  const words = useWords();
  const agentName = useAgentNames();
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor
          component={Link}
          href={`/flows/${summary.id}`}
          size="sm"
          fw={600}
          c="inherit"
          underline="never"
          data-opens
        >
          {summary.name || summary.id}
        </Anchor>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {summary.when}
        </Text>
      </Table.Td>
      <Table.Td w={190}>
        <StateBadge flow={summary} />
      </Table.Td>
      <Table.Td>
        {summary.agents.length === 0 && (
          <Text inherit c="dimmed">
            {words.noAgents}
          </Text>
        )}
        {summary.agents.map((agent, at) => (
          <span key={agent}>
            {at > 0 && ", "}
            <Anchor component={Link} href={`/agents/${agent}`} inherit>
              {agentName(agent)}
            </Anchor>
          </span>
        ))}
      </Table.Td>
      <ChangedCell item={summary} />
      <ButtonsCell>
        <Actions summary={summary} taken={taken} />
      </ButtonsCell>
    </Table.Tr>
  );
}
