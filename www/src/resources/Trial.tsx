import {
  Alert,
  Badge,
  Button,
  Group,
  Paper,
  Stack,
  TagsInput,
  Text as Prose,
  Title,
} from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Play, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { exactNumber, isList, showJson } from "../json";
import { own } from "../records";
import { describeValue } from "../ui/describe";
import { useStored } from "../ui/draft";
import { Choice, Entries, type Field, submitting, Text } from "../ui/form";
import { JsonField } from "../ui/JsonField";
import { notify } from "../ui/notify";
import { Panel } from "../ui/Panel";
import { sentence } from "../ui/sentence";
import { FailureAlert } from "../ui/states";
import { Value } from "../ui/Values";
import { useCommonWords } from "../ui/words";
import { useDatasets } from "./Datasets";
import { toolFile } from "./tool";
import { useWords } from "./words";

function Answer({ tool, answer }: { tool: string; answer: Schemas["ToolAnswer"] }) {
  const words = useWords();
  const { status, body, error } = answer;
  const worked = !error && (status ?? 200) < 300;
  const keep = useMutation({
    async mutationFn() {
      const { value, etag } = await toolFile(tool).read();
      await toolFile(tool).write({ ...value, sample: body }, etag);
      notify(words.sampleKept);
    },
  });
  return (
    <Paper withBorder p="md" mt="md" role="status">
      <Stack gap="xs">
        <Group gap="xs">
          <Title order={3}>{words.answer}</Title>
          <Badge color={worked ? "teal" : "red"}>
            {status ? `HTTP ${status}` : worked ? "OK" : words.noAnswer}
          </Badge>
        </Group>
        {error ? (
          <div className="fault">{sentence(error)}</div>
        ) : describeValue(body) ? (
          <Prose component="div" size="sm">
            <Value value={body} />
          </Prose>
        ) : (
          <div className="detail">{words.emptyAnswer}</div>
        )}
        {worked && (
          <Group gap="xs">
            <Button variant="default" loading={keep.isPending} onClick={() => keep.mutate()}>
              {words.keepSample}
            </Button>
            <span className="detail">{words.sampleWarning}</span>
          </Group>
        )}
      </Stack>
    </Paper>
  );
}

type ParamProps = Schemas["ParamInput"] & Field<unknown> & { label: string };

function Param({ type = "text", value, onChange, ...text }: ParamProps) {
  const { yes, no } = useCommonWords();
  switch (type) {
    case "text":
      return <Text {...text} value={showJson(value)} onChange={onChange} />;
    case "number":
      return (
        <Text
          {...text}
          inputMode="decimal"
          pattern="-?(0|[1-9]\d*)(\.\d+)?"
          value={showJson(value)}
          onChange={(typed) => onChange(typed && (exactNumber(typed) ?? typed))}
        />
      );
    case "boolean":
      return (
        <Choice<boolean>
          {...text}
          labels={{ true: yes, false: no }}
          value={value as boolean | undefined}
          onChange={onChange}
        />
      );
    case "list":
      return (
        <TagsInput
          label={text.label}
          description={text.description}
          value={isList(value) ? value.map(showJson) : []}
          onChange={onChange}
        />
      );
    case "object":
      return <JsonField {...text} value={value} onChange={onChange} />;
  }
}

/** Makes one real call. */
export function Trial({ tool, close }: { tool: Schemas["ToolItem"]; close: () => void }) {
  const words = useWords();
  const declared = useStored(toolFile(tool.id)).data?.params;
  const columns = useDatasets().data?.find(({ id }) => id === tool.dataset)?.columns ?? [];
  const names = [...new Set([...tool.params, ...Object.keys(declared ?? {}), ...columns])];
  const [values, setValues] = useState<Record<string, unknown>>({});
  const [more, setMore] = useState<Record<string, string>>();
  const body = { params: { ...more, ...values } };
  const call = useMutation({
    mutationFn: () => api.post("/v1/tools/{tool}/try", { tool: tool.id, body }),
    meta: { inline: true },
  });

  return (
    <Panel title={words.tryNamed(tool.id)} close={close}>
      <form onSubmit={submitting(call.mutate)}>
        <Stack gap="sm">
          {tool.writes && <Alert color="orange" icon={<TriangleAlert />} title={words.tryWrites} />}
          {names.map((name) => (
            <Param
              key={name}
              label={name}
              {...own(declared, name)}
              required={tool.params.includes(name)}
              value={own(values, name)}
              onChange={(value) => setValues({ ...values, [name]: value })}
            />
          ))}
          {tool.kind === "http" && (
            <Entries value={more} onChange={setMore} blank="" add={words.addParam}>
              {(text, change) => (
                <Text
                  label={words.value}
                  flex={3}
                  value={text}
                  onChange={(text = "") => change(text)}
                />
              )}
            </Entries>
          )}
          <FailureAlert error={call.error} />
          <Button type="submit" ml="auto" leftSection={<Play />} loading={call.isPending}>
            {words.call}
          </Button>
        </Stack>
      </form>
      {call.data && <Answer tool={tool.id} answer={call.data} />}
    </Panel>
  );
}
