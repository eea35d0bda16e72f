import {
  Accordion,
  Badge,
  Button,
  Drawer,
  Group,
  SegmentedControl,
  Stack,
  Text,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { RotateCcwClock } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { useSession } from "../../session/session";
import { author } from "../../ui/author";
import { confirm } from "../../ui/confirm";
import { notify } from "../../ui/notify";
import { Empty, Loaded } from "../../ui/states";
import { TimeAgo } from "../../ui/TimeAgo";
import { difference } from "../model/difference";
import type { FlowFile } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { Difference } from "./Difference";
import { useVersion, useVersions } from "./versions";
import { useWords } from "./words";

interface VersionProps {
  file: FlowFile;
  version: number;
  previous?: number;
  live: boolean;
  close: () => void;
}

function Version({ file, version, previous, live, close }: VersionProps) {
  const words = useWords();
  const editor = useEditor();
  const { can } = useSession();
  const draft = useEditorState((state) => state.flow);
  const flow = draft.id;
  const before = useVersion(flow, previous);
  const [against, setAgainst] = useState<keyof typeof words.against>("previous");
  const rollBack = useMutation({
    mutationFn: () => api.post("/v1/flows/{flow}/rollback", { flow, body: { version } }),
    onSuccess: () => notify(words.rolledBack(version)),
  });

  function restore() {
    editor.open(file);
    notify(words.restored(version));
    close();
  }

  const askToRollBack = () =>
    confirm({
      title: words.version(version),
      message: words.rollBackHelp,
      action: words.rollBack,
      onConfirm: rollBack.mutate,
    });

  return (
    <Stack gap="sm">
      <SegmentedControl
        size="xs"
        aria-label={words.comparison}
        data={(["previous", "draft"] as const).map((value) => ({
          value,
          label: words.against[value],
        }))}
        value={against}
        onChange={setAgainst}
      />
      {against === "draft" ? (
        <Difference changes={difference(file, draft)} />
      ) : (
        <Loaded query={before}>
          {(older) =>
            older ? (
              <Difference changes={difference(older, file)} />
            ) : (
              <Text size="sm" c="dimmed">
                {words.firstVersion}
              </Text>
            )
          }
        </Loaded>
      )}
      <Group gap={6}>
        {can("publish") && !live && (
          <Button size="xs" loading={rollBack.isPending} onClick={askToRollBack}>
            {words.rollBack}
          </Button>
        )}
        {can("write") && (
          <Button size="xs" variant="default" onClick={restore}>
            {words.restore}
          </Button>
        )}
        <Button
          size="xs"
          variant="default"
          component={Link}
          href={`/flows/${flow}/versions/${version}`}
        >
          {words.open}
        </Button>
      </Group>
    </Stack>
  );
}

function LoadedVersion({ flow, ...props }: Omit<VersionProps, "file"> & { flow: string }) {
  return (
    <Loaded query={useVersion(flow, props.version)}>
      {(file) => file && <Version file={file} {...props} />}
    </Loaded>
  );
}

export function History({ close }: { close: () => void }) {
  const words = useWords();
  const flow = useEditorState((state) => state.flow.id);
  const query = useVersions(flow);
  const [chosen, setChosen] = useState<string | null>();
  const open = chosen === undefined ? String(query.data?.[0]?.version) : chosen;
  return (
    <Drawer opened onClose={close} position="right" size={540} title={words.history}>
      <Loaded query={query}>
        {(versions) =>
          versions.length === 0 ? (
            <Empty icon={RotateCcwClock} title={words.none} description={words.noneHelp} />
          ) : (
            <Accordion transitionDuration={0} value={open} onChange={setChosen}>
              {versions.map(({ version, live, note, publishedAt, publishedBy }, index) => (
                <Accordion.Item key={version} value={String(version)}>
                  <Accordion.Control>
                    <Group component="span" gap="xs" fz="sm" fw={600}>
                      {words.version(version)}
                      {live && (
                        <Badge component="span" color="teal">
                          {words.live}
                        </Badge>
                      )}
                      <Text span size="xs" c="dimmed" ml="auto" mr="xs">
                        {author(publishedBy)} · <TimeAgo time={publishedAt} />
                      </Text>
                    </Group>
                    {note && (
                      <Text span size="sm">
                        {note}
                      </Text>
                    )}
                  </Accordion.Control>
                  <Accordion.Panel>
                    {open === String(version) && (
                      <LoadedVersion
                        {...{ flow, version, live, close }}
                        previous={versions[index + 1]?.version}
                      />
                    )}
                  </Accordion.Panel>
                </Accordion.Item>
              ))}
            </Accordion>
          )
        }
      </Loaded>
    </Drawer>
  );
}
