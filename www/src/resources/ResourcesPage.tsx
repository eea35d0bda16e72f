import { useParams } from "wouter";
import { Page } from "../ui/Page";
import { RoutedTabs } from "../ui/RoutedTabs";
import { Datasets } from "./Datasets";
import { Knowledge } from "./Knowledge";
import { Skills } from "./Skills";
import { Tools } from "./Tools";
import { useWords } from "./words";

const TABS = {
  tools: <Tools />,
  datasets: <Datasets />,
  knowledge: <Knowledge />,
  skills: <Skills />,
};

export default function ResourcesPage() {
  const words = useWords();
  const tabs = Object.keys(TABS) as (keyof typeof TABS)[];
  return (
    <Page title={words.title} description={words.description}>
      <RoutedTabs base="/resources" tabs={tabs} labels={words.tabs} asked={useParams().tab}>
        {(tab) => TABS[tab]}
      </RoutedTabs>
    </Page>
  );
}
