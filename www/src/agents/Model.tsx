import { NumberInput, Text as Prose } from "@mantine/core";
import type { Schemas } from "../api/client";
import { SecretField } from "../settings/SecretField";
import { Choice, type Field, fieldsOf, Pair, Seconds, Section, Text } from "../ui/form";
import type { AgentFile } from "./agent";
import { useWords } from "./words";

function Prices(prices: Field<Schemas["ModelPrices"]>) {
  const words = useWords().prices;
  const field = fieldsOf(prices);
  return (
    <Section title={words.title}>
      <Prose size="sm" c="dimmed">
        {words.help}
      </Prose>
      <Pair>
        {(["input", "output", "cachedInput"] as const).map((key) => (
          <NumberInput
            key={key}
            hideControls
            allowNegative={false}
            label={words[key]}
            required={key !== "cachedInput" && Boolean(prices.value)}
            defaultValue={field(key).value ?? ""}
            onChange={(typed) => field(key).onChange(typed === "" ? undefined : Number(typed))}
          />
        ))}
        <Text label={words.currency} placeholder="USD" pattern="[A-Z]{3}" {...field("currency")} />
      </Pair>
    </Section>
  );
}

export function Model(file: Field<AgentFile>) {
  const words = useWords();
  const model = fieldsOf(file)("model");
  const field = fieldsOf(model);
  const provider = model.value?.provider;
  return (
    <>
      <Prose size="sm" c="dimmed">
        {words.modelHelp}
      </Prose>
      <Choice
        label={words.provider}
        unset={words.noModel}
        labels={{ openai: words.compatible, anthropic: "Anthropic", "workers-ai": "Workers AI" }}
        value={provider}
        // One provider's key must not be sent to the next.
        onChange={(provider) => model.onChange(provider && { provider, name: "" })}
      />
      {provider && (
        <>
          <Text
            required
            label={words.modelName}
            description={words.modelNameHelp}
            {...field("name")}
          />
          <SecretField label={words.apiKey} name={provider} {...field("apiKey")} />
          <Prices key={provider} {...field("prices")} />
          <Section title={words.advanced}>
            <Pair>
              <Text label={words.baseUrl} placeholder={words.providersOwn} {...field("baseUrl")} />
              <Seconds label={words.timeout} placeholder="15" {...field("timeoutMs")} />
              <Text label={words.reasoningEffort} {...field("reasoningEffort")} />
              {provider !== "anthropic" && (
                <Text label={words.transcriptionModel} {...field("transcriptionModel")} />
              )}
            </Pair>
          </Section>
        </>
      )}
    </>
  );
}
