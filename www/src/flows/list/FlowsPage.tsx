import { Button, SimpleGrid, TextInput, UnstyledButton } from "@mantine/core";
import { Plus, Search, SearchX, Workflow } from "lucide-react";
import { useState } from "react";
import { type FlowSummary, useFlows } from "../../api/summaries";
import { useSession } from "../../session/session";
import { fold } from "../../ui/ids";
import { Listing } from "../../ui/Listing";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { FlowRow } from "./FlowRow";
import { ImportButton } from "./ImportButton";
import classes from "./list.module.css";
import { NewFlow } from "./NewFlow";
import { StarterCard } from "./StarterCard";
import { STARTER_IDS, type StarterId } from "./starters";
import { useWords } from "./words";

function FlowsTable({ flows, taken }: { flows: FlowSummary[]; taken: string[] }) {
  const words = useWords();
  const { search: label } = useCommonWords();
  const [search, setSearch] = useState("");
  const shown = flows.filter(({ id, name, when }) =>
    fold(`${id} ${name} ${when}`).includes(fold(search.trim())),
  );
  return (
    <>
      <TextInput
        type="search"
        aria-label={label}
        placeholder={label}
        leftSection={<Search />}
        maw={320}
        value={search}
        onChange={(event) => setSearch(event.currentTarget.value)}
      />
      {shown.length === 0 ? (
        <Empty icon={SearchX} title={words.noMatch} />
      ) : (
        <Listing label={words.title} columns={[...Object.values(words.columns), ""]}>
          {shown.map((summary) => (
            <FlowRow key={summary.id} summary={summary} taken={taken} />
          ))}
        </Listing>
      )}
    </>
  );
}

function FirstFlow({ start }: { start: (starter: StarterId) => void }) {
  const words = useWords();
  return (
    <div>
      <Empty icon={Workflow} title={words.first} description={words.firstHelp} />
      <SimpleGrid cols={{ base: 2, md: 4 }} spacing="sm">
        {STARTER_IDS.map((id) => (
          <UnstyledButton key={id} className={classes.card} onClick={() => start(id)}>
            <StarterCard id={id} />
          </UnstyledButton>
        ))}
      </SimpleGrid>
    </div>
  );
}

export default function FlowsPage() {
  const words = useWords();
  const writes = useSession().can("write");
  const flows = useFlows();
  const [starter, setStarter] = useState<StarterId>();
  const taken = flows.data?.map(({ id }) => id) ?? [];

  const actions = writes && flows.data && (
    <>
      <ImportButton taken={taken} />
      <Button leftSection={<Plus />} onClick={() => setStarter("blank")}>
        {words.create}
      </Button>
    </>
  );
  const empty = writes ? (
    <FirstFlow start={setStarter} />
  ) : (
    <Empty icon={Workflow} title={words.none} description={words.noneHelp} />
  );
  return (
    <Page title={words.title} description={words.description} actions={actions}>
      <Loaded query={flows}>
        {(flows) => (flows.length > 0 ? <FlowsTable flows={flows} taken={taken} /> : empty)}
      </Loaded>
      {starter && <NewFlow starter={starter} taken={taken} close={() => setStarter(undefined)} />}
    </Page>
  );
}
