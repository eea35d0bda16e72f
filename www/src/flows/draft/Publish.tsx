import {
  Alert,
  Button,
  Checkbox,
  Group,
  Modal,
  ScrollArea,
  Stack,
  Text,
  TextInput,
  Title,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { type FlowSummary, useAgents } from "../../api/summaries";
import { submitting } from "../../ui/form";
import { notify } from "../../ui/notify";
import { FailureAlert, Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { ProblemLine } from "../canvas/Problems";
import { Difference } from "../history/Difference";
import { useVersion } from "../history/versions";
import { useTests } from "../insight/tests";
import { useWords as useInsightWords } from "../insight/words";
import { type Change, difference } from "../model/difference";
import type { FlowFile, Problem } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { useWords } from "./words";

const LINK = "/v1/agents/{agent}/flows/{flow}";

interface Props {
  summary?: FlowSummary;
  /** Saves the draft and gives its tag, unless someone else's change is in the way. */
  save: () => Promise<string | undefined>;
  close: () => void;
}

function Blocked({ errors, close }: { errors: Problem[]; close: () => void }) {
  const editor = useEditor();
  return (
    <Stack gap={2}>
      <Text size="sm" mb="xs">
        {useWords().blocked(errors.length)}
      </Text>
      {errors.map((problem, index) => (
        <ProblemLine
          key={index}
          problem={problem}
          onClick={() => {
            close();
            editor.goTo(problem);
          }}
        />
      ))}
    </Stack>
  );
}

function Changes({ version, changes }: { version: number; changes: Change[] }) {
  const words = useWords();
  return (
    <Stack gap={6}>
      <Title order={3}>{words.since(version)}</Title>
      <ScrollArea.Autosize
        mah="38vh"
        type="auto"
        offsetScrollbars="present"
        viewportProps={{ tabIndex: 0 }}
      >
        <Difference changes={changes} />
      </ScrollArea.Autosize>
    </Stack>
  );
}

function Review({ summary, live, save, close }: Props & { live: FlowFile | null }) {
  const words = useWords();
  const common = useCommonWords();
  const draft = useEditorState((state) => state.flow);
  const flow = draft.id;
  const changes = live ? difference(live, draft) : undefined;
  // Then the dialog only links agents, and makes no version that is the same as the last.
  const unchanged = changes?.length === 0;
  const agents = useAgents().data;
  const linked = summary?.agents ?? [];
  const [chosen = linked, setChosen] = useState<string[]>();
  const [note, setNote] = useState("");
  const insight = useInsightWords();
  const failing = useTests(draft).data?.failing ?? 0;
  const [ignoreTests, setIgnoreTests] = useState(false);

  const publish = useMutation({
    async mutationFn() {
      const etag = await save();
      if (!etag) return;
      const body = { note: note.trim() || undefined, ignoreTests };
      const publication = unchanged
        ? undefined
        : await api.post("/v1/flows/{flow}/publish", { flow, headers: { "if-match": etag }, body });
      for (const agent of new Set([...chosen, ...linked])) {
        if (!linked.includes(agent)) await api.put(LINK, { agent, flow });
        if (!chosen.includes(agent)) await api.delete(LINK, { agent, flow });
      }
      notify(publication ? words.published(publication.version) : common.saved);
      close();
    },
    meta: { inline: true },
  });

  return (
    <form onSubmit={submitting(publish.mutate)}>
      <Stack>
        {summary?.version && changes && <Changes version={summary.version} changes={changes} />}
        {!unchanged && (
          <TextInput
            label={words.note}
            data-autofocus
            value={note}
            onChange={(event) => setNote(event.currentTarget.value)}
          />
        )}
        <Checkbox.Group
          label={words.agents}
          description={agents?.length === 0 ? words.noAgents : words.agentsHelp}
          value={chosen}
          onChange={setChosen}
        >
          <Group mt="xs">
            {agents?.map(({ id, name, access }) => (
              <Checkbox key={id} value={id} label={name} disabled={access !== "write"} />
            ))}
          </Group>
        </Checkbox.Group>
        {failing > 0 && !unchanged && (
          <Alert color="red" variant="outline" title={insight.failing(failing)}>
            <Checkbox
              label={insight.ignoreTests}
              required
              checked={ignoreTests}
              onChange={(event) => setIgnoreTests(event.currentTarget.checked)}
            />
          </Alert>
        )}
        <FailureAlert error={publish.error} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={close}>
            {common.cancel}
          </Button>
          <Button type="submit" loading={publish.isPending}>
            {unchanged ? common.save : words.publish}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function Publish(props: Props) {
  const live = useVersion(props.summary?.id ?? "", props.summary?.version);
  const errors = useEditorState(({ problems }) => problems).filter(
    ({ severity }) => severity === "error",
  );
  return (
    <Modal opened onClose={props.close} title={useWords().publish} size={560}>
      {errors.length > 0 ? (
        <Blocked errors={errors} close={props.close} />
      ) : (
        <Loaded query={live}>{(live) => <Review {...props} live={live} />}</Loaded>
      )}
    </Modal>
  );
}
