import { useParams } from "wouter";
import { Page } from "../ui/Page";
import { useVoiceAgent } from "./data";
import VoiceTab from "./VoiceTab";
import { useWords } from "./words";

export default function VoicePage() {
  const { agent = "" } = useParams();
  const name = useVoiceAgent(agent).data?.file.name ?? agent;
  return (
    <Page title={useWords().title(name)}>
      <VoiceTab agent={agent} />
    </Page>
  );
}
