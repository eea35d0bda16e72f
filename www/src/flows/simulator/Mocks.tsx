import {
  Anchor,
  Group,
  NumberInput,
  Paper,
  SegmentedControl,
  Select,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { X } from "lucide-react";
import { useState } from "react";
import { own, without } from "../../records";
import { AddRow } from "../../ui/AddRow";
import { IconButton } from "../../ui/IconButton";
import { JsonField } from "../../ui/JsonField";
import { ValueInput } from "../fields/ValueField";
import type { Mock } from "../model/types";
import { NodeIcon } from "../NodeIcon";
import { useEditor, useEditorState } from "../store";
import { sampleMock, toolsOf } from "./scenario";
import { useWords } from "./words";

const OTHER = "other";

function MockForm({
  mock,
  sample,
  onChange,
}: {
  mock: Mock;
  sample: unknown;
  onChange: (mock: Mock) => void;
}) {
  const words = useWords();
  const [view, setView] = useState<"form" | "json">("form");
  const [typing, setTyping] = useState(false);
  // Trying a failure and coming back must not lose the response that was written.
  const [success, setSuccess] = useState(mock.body ?? sample);
  const known = mock.timeout ? "timeout" : String(mock.status ?? 200);
  const outcome = !typing && known in words.outcomes ? known : OTHER;

  function choose(chosen: string | null) {
    if (outcome === "200") setSuccess(mock.body);
    setTyping(chosen === OTHER);
    if (chosen === "timeout") onChange({ timeout: true });
    else
      onChange({
        status: chosen === OTHER ? 401 : Number(chosen),
        body: chosen === "200" ? success : undefined,
      });
  }

  return (
    <Stack gap="xs">
      <Select
        aria-label={words.outcome}
        data={[...Object.entries(words.outcomes), [OTHER, words.otherStatus] as const].map(
          ([value, label]) => ({ value, label }),
        )}
        value={outcome}
        onChange={choose}
      />
      {outcome === OTHER && (
        <NumberInput
          label={words.status}
          min={100}
          max={599}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          defaultValue={mock.status ?? undefined}
          onChange={(status) =>
            typeof status === "number" &&
            status >= 100 &&
            status < 600 &&
            onChange({ ...mock, status })
          }
        />
      )}
      {!mock.timeout && (
        <>
          <Group justify="space-between">
            <Text size="sm" fw={600}>
              {words.body}
            </Text>
            <SegmentedControl
              size="xs"
              aria-label={words.bodyView}
              data={[
                { value: "form", label: words.asForm },
                { value: "json", label: words.asJson },
              ]}
              value={view}
              onChange={setView}
            />
          </Group>
          {view === "json" ? (
            <JsonField
              aria-label={words.body}
              value={mock.body}
              onChange={(body) => onChange({ ...mock, body })}
            />
          ) : (
            <ValueInput
              literal
              label={words.body}
              value={mock.body ?? {}}
              onChange={(body) => onChange({ ...mock, body })}
            />
          )}
        </>
      )}
    </Stack>
  );
}

function ToolMocks({ tool }: { tool: string }) {
  const words = useWords();
  const editor = useEditor();
  const all = useEditorState(({ scenario }) => scenario.mocks);
  const sample = sampleMock(
    tool,
    useEditorState((state) => state.workspace),
  );
  const mocks = own(all, tool) ?? [sample];
  const set = (mocks: Mock[]) => editor.changeScenario({ mocks: { ...all, [tool]: mocks } });
  return (
    <Paper withBorder p="xs" role="group" aria-label={tool}>
      <Stack gap="xs">
        <Group gap={7} wrap="nowrap">
          <NodeIcon type="action" />
          <Title order={3} style={{ overflowWrap: "anywhere" }}>
            {tool}
          </Title>
        </Group>
        {mocks.map((mock, index) => (
          <Stack key={`${index}/${mocks.length}`} gap={4}>
            {mocks.length > 1 && (
              <Group justify="space-between" className="detail">
                {words.call(index + 1)}
                <IconButton
                  icon={X}
                  label={words.removeCall}
                  size="sm"
                  onClick={() => set(mocks.toSpliced(index, 1))}
                />
              </Group>
            )}
            <MockForm
              mock={mock}
              sample={sample.body}
              onChange={(changed) => set(mocks.with(index, changed))}
            />
          </Stack>
        ))}
        <AddRow onClick={() => set([...mocks, sample])}>{words.addCall}</AddRow>
        {own(all, tool) && sample.body !== undefined && (
          <Anchor
            component="button"
            size="xs"
            ta="left"
            onClick={() => editor.changeScenario({ mocks: without(all, [tool]) })}
          >
            {words.useSample}
          </Anchor>
        )}
      </Stack>
    </Paper>
  );
}

export function Mocks() {
  const words = useWords();
  const tools = toolsOf(
    useEditorState((state) => state.flow),
    useEditorState((state) => state.workspace),
  );
  return (
    <Stack gap="sm">
      <Text size="xs" c="dimmed">
        {tools.length > 0 ? words.mocksHelp : words.noActions}
      </Text>
      {tools.map((tool) => (
        <ToolMocks key={tool} tool={tool} />
      ))}
    </Stack>
  );
}
