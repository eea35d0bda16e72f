import { Autocomplete, Checkbox, Group, Select } from "@mantine/core";
import type { Schemas } from "../api/client";
import { marker, NewSecretButton, SecretField, useSecrets } from "../settings/SecretField";
import { Choice, Entries, type Field, fieldsOf, Pair, Seconds, Section, Text } from "../ui/form";
import { JsonField } from "../ui/JsonField";
import { useDatasets } from "./Datasets";
import type { Tool } from "./tool";
import { useWords } from "./words";

type Auth = NonNullable<Tool["auth"]>;

const METHODS: Schemas["Method"][] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

const BLANK_AUTH: Record<Auth["type"], Auth> = {
  basic: { type: "basic", username: "" },
  oauth2: { type: "oauth2", tokenUrl: "", clientId: "", clientSecret: "" },
};

function Credentials({ value: auth, onChange }: Field<Auth>) {
  const words = useWords();
  if (!auth) return null;
  if (auth.type === "basic") {
    const field = fieldsOf<typeof auth>({ value: auth, onChange });
    return (
      <Pair>
        <Text required label={words.username} {...field("username")} />
        <SecretField label={words.password} name="password" {...field("password")} />
      </Pair>
    );
  }
  const field = fieldsOf<typeof auth>({ value: auth, onChange });
  return (
    <Pair>
      <Text required label={words.tokenUrl} {...field("tokenUrl")} />
      <Choice
        label={words.clientAuth}
        labels={words.clientAuths}
        {...field("clientAuth")}
        value={auth.clientAuth ?? "header"}
      />
      <Text required label={words.clientId} {...field("clientId")} />
      <SecretField required label={words.clientSecret} name="oauth" {...field("clientSecret")} />
      <Text label={words.scope} {...field("scope")} />
      <Text label={words.audience} {...field("audience")} />
    </Pair>
  );
}

function Headers(headers: Field<Record<string, string>>) {
  const words = useWords();
  const markers = useSecrets().data?.map(({ id }) => marker(id)) ?? [];
  const suggestions = markers.flatMap((marker) => [`Bearer ${marker}`, marker]);
  return (
    <Section title={words.fields.headers}>
      <div className="detail">{words.headersHelp}</div>
      <Entries {...headers} blank="" add={words.addHeader}>
        {(value, change) => (
          <>
            <Autocomplete
              label={words.value}
              flex={3}
              data={suggestions}
              value={value}
              onChange={change}
            />
            <NewSecretButton
              name="api"
              onCreate={(marker) => change(`${/^Bearer\b/i.test(value) ? "Bearer " : ""}${marker}`)}
            />
          </>
        )}
      </Entries>
    </Section>
  );
}

function Request(tool: Field<Tool>) {
  const words = useWords();
  const field = fieldsOf(tool);
  const auth = field("auth");
  const method = tool.value?.method ?? "GET";
  return (
    <>
      <Group gap="xs" align="flex-start" wrap="nowrap">
        {" "}
        <Select
          label={words.fields.method}
          w={110}
          data={METHODS}
          value={method}
          onChange={(method) => method && field("method").onChange(method)}
        />
        <Text
          required
          flex={1}
          label={words.fields.url}
          description={words.urlHelp}
          inputWrapperOrder={["label", "input", "description", "error"]}
          placeholder="https://api.example.com/customers/{{dni}}"
          {...field("url")}
        />
      </Group>
      {method !== "GET" && (
        <Checkbox
          label={words.fields.readOnly}
          description={words.readOnlyHelp}
          checked={tool.value?.readOnly ?? false}
          onChange={(event) => field("readOnly").onChange(event.currentTarget.checked || undefined)}
        />
      )}
      <Pair>
        <Seconds label={words.fields.timeoutMs} placeholder="10" {...field("timeoutMs")} />
        {method !== "GET" && method !== "DELETE" && (
          <Choice
            label={words.fields.encoding}
            labels={words.encodings}
            {...field("encoding")}
            value={tool.value?.encoding ?? "json"}
          />
        )}
      </Pair>
      <Choice
        label={words.fields.auth}
        labels={words.auths}
        unset={words.noAuth}
        value={auth.value?.type}
        onChange={(type) => auth.onChange(type && BLANK_AUTH[type])}
      />
      <Credentials {...auth} />
      <Headers {...field("headers")} />
    </>
  );
}

function Params(params: Field<NonNullable<Tool["params"]>>) {
  const words = useWords();
  return (
    <Section title={words.fields.params}>
      <Entries {...params} blank={{}} add={words.addParam}>
        {(param, change) => (
          <>
            <Choice
              label={words.fields.kind}
              labels={words.paramTypes}
              value={param.type ?? "text"}
              onChange={(type) => change({ ...param, type })}
            />
            <Text
              label={words.fields.description}
              flex={3}
              value={param.description}
              onChange={(description) => change({ ...param, description })}
            />
            <Checkbox
              label={words.required}
              size="xs"
              mb={10}
              checked={param.required ?? false}
              onChange={(event) => change({ ...param, required: event.currentTarget.checked })}
            />
          </>
        )}
      </Entries>
    </Section>
  );
}

export function ToolFields(tool: Field<Tool>) {
  const words = useWords();
  const datasets = useDatasets().data?.map(({ id }) => id);
  const field = fieldsOf(tool);
  const { kind, description, dataset, sample } = tool.value ?? {};
  return (
    <>
      <Text
        label={words.fields.description}
        description={words.descriptionHelp}
        {...field("description")}
      />
      <Choice
        label={words.fields.kind}
        labels={words.kinds}
        value={kind}
        onChange={(kind) => kind && tool.onChange({ kind, description })}
      />
      {kind === "http" ? (
        <Request {...tool} />
      ) : (
        <Select
          required
          searchable
          label={words.fields.dataset}
          description={words.datasetHelp}
          nothingFoundMessage={words.datasets.none}
          data={datasets}
          value={dataset ?? null}
          onChange={(dataset) => dataset && field("dataset").onChange(dataset)}
        />
      )}
      <Params {...field("params")} />
      <JsonField
        label={words.fields.sample}
        description={words.sampleHelp}
        value={sample}
        onChange={(sample) => tool.value && tool.onChange({ ...tool.value, sample })}
      />
    </>
  );
}
