import { useParams } from "wouter";
import { useSession } from "../session/session";
import { Page } from "../ui/Page";
import { RoutedTabs } from "../ui/RoutedTabs";
import { Account } from "./Account";
import { Keys } from "./Keys";
import { Members } from "./Members";
import { Secrets } from "./Secrets";
import { WebhookFailures } from "./WebhookFailures";
import { useWords } from "./words";
import { Workspace } from "./Workspace";

const TABS = {
  workspace: (
    <>
      <Workspace />
      <WebhookFailures />
    </>
  ),
  members: <Members />,
  keys: <Keys />,
  secrets: <Secrets />,
  account: <Account />,
};

export default function SettingsPage() {
  const words = useWords();
  const { person, can } = useSession();
  const hidden = [!person && "account", !person && !can("admin") && "keys"];
  const tabs = (Object.keys(TABS) as (keyof typeof TABS)[]).filter((tab) => !hidden.includes(tab));
  return (
    <Page title={words.title}>
      <RoutedTabs base="/settings" tabs={tabs} labels={words.tabs} asked={useParams().tab}>
        {(tab) => TABS[tab]}
      </RoutedTabs>
    </Page>
  );
}
