import { Box } from "@mantine/core";
import { useVoiceAgent } from "./data";
import { Subagents } from "./subagents/Subagents";

/** The subagents alone, for the foot of an agent's page. */
export default function SubagentsSection({ agent }: { agent: string }) {
  const { data } = useVoiceAgent(agent);
  return <Box mt="xl">{data && <Subagents agent={data} />}</Box>;
}
