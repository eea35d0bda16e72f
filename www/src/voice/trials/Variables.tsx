import { type Field, fieldsOf, Pair, Text } from "../../ui/form";
import type { VoiceAgent } from "../data";

export type Values = Record<string, string>;

/** The values that a trial call starts with. The engine reads each as its declared type. */
export function Variables({ agent, ...values }: Field<Values> & { agent: VoiceAgent }) {
  const field = fieldsOf(values);
  return (
    <Pair>
      {Object.keys(agent.settings.variables ?? {}).map((name) => (
        <Text key={name} label={name} {...field(name)} />
      ))}
    </Pair>
  );
}
