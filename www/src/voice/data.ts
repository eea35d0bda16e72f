import { useQuery } from "@tanstack/react-query";
import { api, type Schemas } from "../api/client";
import { parseJson } from "../json";

export type Settings = Schemas["VoiceSettings"];
export type Subagent = Schemas["Subagent"];
export type Transition = Schemas["Transition"];
export type SavedTransition = Schemas["SavedTransition"];
export type CallRecord = Schemas["CallRecord"];

export const MAIN = "main";

export const VOICE_PROVIDERS = {
  cartesia: "Cartesia",
  elevenlabs: "ElevenLabs",
  openai: "OpenAI",
  local: "Local",
};

interface AgentFile {
  name: string;
  prompt?: string;
  model?: Schemas["ModelSettings"];
  tools?: string[];
  knowledge?: string[];
  voice?: Settings;
}

async function load(agent: string) {
  const [{ text }, agents, subagents, transitions] = await Promise.all([
    api.read("/v1/agents/{agent}", { agent }),
    api.all("/v1/agents"),
    api.all("/v1/agents/{agent}/subagents", { agent }),
    api.all("/v1/agents/{agent}/transitions", { agent }),
  ]);
  const file = parseJson(text) as AgentFile;
  const settings = file.voice ?? {};
  const main = { id: MAIN, name: file.name, voiceProvider: settings.tts?.provider, overrides: [] };
  return {
    id: agent,
    file,
    settings,
    subagents,
    transitions,
    nodes: [main, ...subagents.map((subagent) => ({ ...subagent, id: subagent.id ?? "" }))],
    writes: agents.some(({ id, access }) => id === agent && access === "write"),
  };
}

export type VoiceAgent = Awaited<ReturnType<typeof load>>;

export const useVoiceAgent = (agent: string) =>
  useQuery({ queryKey: ["voice", agent], queryFn: () => load(agent) });

export const nodeName = ({ nodes }: VoiceAgent, id: string) =>
  nodes.find((node) => node.id === id)?.name ?? id;

/** `m:ss`. */
export function clock(milliseconds: number) {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
