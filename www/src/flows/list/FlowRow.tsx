import { Anchor, Group, Menu, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CloudOff, Copy, Download, Ellipsis, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { parseJson, prettyJson } from "../../json";
import { useSession } from "../../session/session";
import { confirm } from "../../ui/confirm";
import { download } from "../../ui/download";
import { IconButton } from "../../ui/IconButton";
import { freeId } from "../../ui/ids";
import { TimeAgo } from "../../ui/TimeAgo";
import { useCommonWords } from "../../ui/words";
import { useKept } from "../draft/unsaved";
import { fileName } from "./files";
import classes from "./list.module.css";
import { StateBadge } from "./StateBadge";
import { type FlowSummary, useAgents } from "./summaries";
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
  const agents = useAgents().data;
  return (
    <Table.Tr className={classes.row}>
      <Table.Td>
        <Link href={`/flows/${summary.id}`} className={classes.name}>
          {summary.name || summary.id}
        </Link>
        <Text size="xs" c="dimmed" lineClamp={1}>
          {summary.when}
        </Text>
      </Table.Td>
      <Table.Td>
        <StateBadge flow={summary} />
      </Table.Td>
      <Table.Td>
        <Group gap="0 10px" c="dimmed">
          {summary.agents.length === 0 && words.noAgents}
          {summary.agents.map((agent) => (
            <Anchor key={agent} component={Link} href={`/agents/${agent}`} inherit>
              {agents?.find(({ id }) => id === agent)?.name ?? agent}
            </Anchor>
          ))}
        </Group>
      </Table.Td>
      <Table.Td>
        <TimeAgo time={summary.updatedAt} />
        <div className="detail">{summary.updatedBy}</div>
      </Table.Td>
      <Table.Td w={52}>
        <Actions summary={summary} taken={taken} />
      </Table.Td>
    </Table.Tr>
  );
}
