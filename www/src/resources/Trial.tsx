import { Alert, Badge, Button, Group, Paper, Stack, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Play, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { describeValue } from "../flows/describe";
import { own } from "../flows/model/records";
import { isList, isRecord, parseJson } from "../json";
import { useStored } from "../ui/draft";
import { Entries, fieldsOf, Panel, submitting, Text } from "../ui/form";
import { notify } from "../ui/notify";
import { sentence } from "../ui/sentence";
import { FailureAlert } from "../ui/states";
import { Values } from "../ui/Values";
import { useDatasets } from "./Datasets";
import { toolFile } from "./tool";
import { useWords } from "./words";

const SHOWN_ITEMS = 20;

function Body({ body }: { body: unknown }) {
  const words = useWords();
  if (isRecord(body)) return <Values values={body} />;
  if (!isList(body) || body.length === 0) {
    return <div className="detail">{describeValue(body).slice(0, 2000) || words.emptyAnswer}</div>;
  }
  const numbered = body.slice(0, SHOWN_ITEMS).map((item, at) => [at + 1, item] as const);
  return (
    <>
      <Values values={Object.fromEntries(numbered)} />
      {body.length > SHOWN_ITEMS && (
        <div className="detail">{words.firstRows(SHOWN_ITEMS, body.length)}</div>
      )}
    </>
  );
}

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
        {error ? <div className="fault">{sentence(error)}</div> : <Body body={body} />}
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

/** Makes one real call. */
export function Trial({ tool, close }: { tool: Schemas["ToolItem"]; close: () => void }) {
  const words = useWords();
  const declared = useStored(toolFile(tool.id)).data?.params;
  const columns = useDatasets().data?.find(({ id }) => id === tool.dataset)?.columns ?? [];
  const names = [...new Set([...tool.params, ...Object.keys(declared ?? {}), ...columns])];
  const [value, onChange] = useState<Record<string, string>>();
  const [more, setMore] = useState<Record<string, string>>();

  function typed(name: string, text: string | undefined) {
    const type = own(declared, name)?.type ?? "text";
    return text && type !== "text" ? parseJson(text) : text;
  }

  const call = useMutation({
    mutationFn() {
      const given = Object.entries({ ...more, ...value });
      const params = Object.fromEntries(given.map(([name, text]) => [name, typed(name, text)]));
      return api.post("/v1/tools/{tool}/try", { tool: tool.id, body: { params } });
    },
    meta: { inline: true },
  });

  return (
    <Panel title={words.tryNamed(tool.id)} close={close}>
      <form onSubmit={submitting(call.mutate)}>
        <Stack gap="sm">
          {tool.writes && <Alert color="orange" icon={<TriangleAlert />} title={words.tryWrites} />}
          {names.map((name) => (
            <Text
              key={name}
              label={name}
              description={own(declared, name)?.description}
              required={tool.params.includes(name)}
              {...fieldsOf({ value, onChange })(name)}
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
