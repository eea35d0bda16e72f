import { Alert, Badge, Button, Group, Menu, Text } from "@mantine/core";
import { useHotkeys, useWindowEvent } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowLeft, Download, Ellipsis, RotateCcwClock, TriangleAlert, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation, useParams } from "wouter";
import { useStore } from "zustand";
import { useFlows } from "../../api/summaries";
import { useSession } from "../../session/session";
import { author } from "../../ui/author";
import { IconButton } from "../../ui/IconButton";
import { notify } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { History } from "../history/History";
import { useWords as useHistoryWords } from "../history/words";
import { exportFlow } from "../list/files";
import { StateBadge } from "../list/StateBadge";
import { useWords as useListWords } from "../list/words";
import { EditorContext } from "../store";
import { Workbench } from "../workbench/Workbench";
import { useWorkspace, useWorkspaceIn, type Workspace } from "../workspace";
import { Conflict } from "./Conflict";
import { type Draft, loadRevision, openDraft } from "./draft";
import { Publish } from "./Publish";
import { type Revision, useKept } from "./kept";
import { useWords } from "./words";

const WATCH_MS = 10_000;

function Banner({ title, help, children }: { title: string; help: string; children?: ReactNode }) {
  return (
    <Alert color="yellow" radius={0} py={8} flex="none">
      <Group gap="xs" fz="sm">
        <TriangleAlert />
        <b>{title}.</b> {help} {children}
      </Group>
    </Alert>
  );
}

function MoreMenu({ draft, showHistory }: { draft: Draft; showHistory: () => void }) {
  const words = useWords();
  const unsaved = useStore(draft.store, (state) => state.unsaved);
  return (
    <Menu>
      <Menu.Target>
        <IconButton icon={Ellipsis} label={words.more} size={36} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<RotateCcwClock />} onClick={showHistory}>
          {useHistoryWords().history}
        </Menu.Item>
        <Menu.Item leftSection={<Download />} onClick={() => exportFlow(draft.editor.state().flow)}>
          {useListWords().export}
        </Menu.Item>
        {unsaved && (
          <Menu.Item leftSection={<Undo2 />} onClick={draft.discard}>
            {words.discard}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

function OpenDraft({ saved, workspace }: { saved: Revision; workspace: Workspace }) {
  const words = useWords();
  const common = useCommonWords();
  const [, navigate] = useLocation();
  const session = useSession();
  const readOnly = !session.can("write");
  const kept = useKept(saved.flow.id);
  const [draft] = useState(() => openDraft({ saved, workspace, readOnly, kept }));
  const { unsaved, theirs, base } = useStore(draft.store);
  const [dialog, setDialog] = useState<"publish" | "history" | "conflict">();
  const close = () => setDialog(undefined);
  const flows = useFlows();
  const summary = flows.data?.find(({ id }) => id === saved.flow.id);
  const who = summary && summary.etag === theirs?.etag ? author(summary.updatedBy) : words.someone;
  useWorkspaceIn(draft.editor, workspace);

  useQuery({
    queryKey: ["watch", saved.flow.id],
    queryFn: () => draft.lookForChanges().then(() => null),
    refetchInterval: WATCH_MS,
  });
  const { refetch } = flows;
  useEffect(() => {
    if (theirs ?? base !== saved) void refetch();
  }, [base, theirs, saved, refetch]);
  useEffect(() => {
    if (draft.recovered) notify(useWords.current().recovered);
  }, [draft]);

  const save = useMutation({
    async mutationFn() {
      const etag = await draft.save();
      if (!etag) setDialog("conflict");
      return etag;
    },
  });
  // Another tab with the same flow may have written over what this one kept.
  useWindowEvent("pagehide", draft.keep);
  useHotkeys([["mod+S", () => !readOnly && save.mutate()]], [], true);

  const status = (
    <>
      {summary && <StateBadge flow={summary} />}
      {readOnly ? (
        <Badge color="gray">{common.readOnly}</Badge>
      ) : (
        <Text size="xs" c="dimmed" role="status">
          {unsaved ? words.unsaved : common.saved}
        </Text>
      )}
    </>
  );
  const actions = (
    <>
      {!readOnly && (
        <Button
          variant="default"
          px="sm"
          disabled={!unsaved}
          loading={save.isPending}
          onClick={() => save.mutate()}
        >
          {common.save}
        </Button>
      )}
      {session.can("publish") && (
        <Button onClick={() => setDialog(theirs ? "conflict" : "publish")}>{words.publish}</Button>
      )}
      <MoreMenu draft={draft} showHistory={() => setDialog("history")} />
    </>
  );
  const banner = theirs ? (
    <Banner title={words.conflict} help={words.conflictHelp(who)}>
      <Button size="compact-sm" variant="default" ml="auto" onClick={() => setDialog("conflict")}>
        {words.review}
      </Button>
    </Banner>
  ) : (
    base.etag === null && <Banner title={words.deleted} help={readOnly ? "" : words.deletedHelp} />
  );

  return (
    <EditorContext value={draft.editor}>
      <Workbench
        back={
          <IconButton
            icon={ArrowLeft}
            label={words.back}
            size="lg"
            onClick={() => navigate("/flows")}
          />
        }
        {...{ status, actions, banner }}
      />
      {dialog === "publish" && <Publish summary={summary} save={save.mutateAsync} close={close} />}
      {dialog === "history" && <History close={close} />}
      {dialog === "conflict" && theirs && <Conflict {...{ draft, theirs, who, close }} />}
    </EditorContext>
  );
}

export default function DraftPage() {
  const { flow } = useParams<{ flow: string }>();
  const kept = useKept(flow);
  // Read afresh on each visit, and only then: from there on the draft watches the server itself.
  const saved = useQuery({
    queryKey: ["draft", flow],
    queryFn: () => loadRevision(flow, kept.work.read()?.base),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Loaded query={useWorkspace()}>
      {(workspace) => (
        <Loaded query={saved}>
          {(saved) => <OpenDraft key={flow} saved={saved} workspace={workspace} />}
        </Loaded>
      )}
    </Loaded>
  );
}
