import { Button, FileButton, SimpleGrid, TextInput, UnstyledButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus, Search, SearchX, Upload, Workflow } from "lucide-react";
import { useRef, useState } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client";
import { useSession } from "../../session/session";
import { fold, freeId, slug } from "../../ui/ids";
import { Listing } from "../../ui/Listing";
import { notify, notifyFailure } from "../../ui/notify";
import { Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/states";
import { useCommonWords } from "../../ui/words";
import { prettyJson } from "../../json";
import { Imported } from "../insight/Imported";
import { readFlowFile, readTypebot } from "./files";
import { FlowRow } from "./FlowRow";
import classes from "./list.module.css";
import { NewFlow } from "./NewFlow";
import { StarterCard } from "./StarterCard";
import { STARTER_IDS, type StarterId } from "./starters";
import { type FlowSummary, useFlows } from "./summaries";
import { useWords } from "./words";

/** A file never replaces a flow: if its id is taken, it gets another. */
function ImportButton({ taken }: { taken: string[] }) {
  const words = useWords();
  const [, navigate] = useLocation();
  const reset = useRef<() => void>(null);
  const {
    mutate,
    isPending,
    data: converted,
  } = useMutation({
    async mutationFn(file: File) {
      const bot = await readTypebot(file);
      if (bot) {
        const id = freeId(
          slug(typeof bot.name === "string" ? bot.name : "") || "typebot",
          taken,
          "-",
        );
        return api.post("/v1/flows/import/typebot", { body: { export: bot, id } });
      }
      const flow = await readFlowFile(file);
      const id = freeId(flow.id, taken, "-");
      await api.write("/v1/flows/{flow}", {
        flow: id,
        content: prettyJson({ ...flow, id }),
        etag: null,
      });
      if (id !== flow.id) notify(words.importedAs(id));
      navigate(`/flows/${id}`);
    },
    onError: (error) => notifyFailure(error, words.notAFlow),
    onSettled: () => reset.current?.(),
    meta: { inline: true },
  });
  if (converted) return <Imported {...converted} />;
  return (
    <FileButton accept=".json" resetRef={reset} onChange={(file) => file && mutate(file)}>
      {(props) => (
        <Button {...props} variant="default" leftSection={<Upload />} loading={isPending}>
          {words.import}
        </Button>
      )}
    </FileButton>
  );
}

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
