import { Radio, SimpleGrid } from "@mantine/core";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, hasStatus } from "../../api/client";
import { prettyJson } from "../../json";
import { Dialog } from "../../ui/Dialog";
import { Text } from "../../ui/form";
import { freeId, slug } from "../../ui/ids";
import { useCommonWords } from "../../ui/words";
import classes from "./list.module.css";
import { StarterCard } from "./StarterCard";
import { type Starter, STARTER_IDS, type StarterId, STARTERS } from "./starters";
import { useWords } from "./words";

/** A table or tool that is already there stays as its owners left it. */
async function install({ dataset, csv, tool, description, sample }: NonNullable<Starter["table"]>) {
  const unlessThere = (error: unknown) => {
    if (!hasStatus(error, 412)) throw error;
  };
  const content = prettyJson({ kind: "dataset", dataset, description, sample });
  await api
    .write("/v1/datasets/{dataset}", { dataset, content: csv, type: "text/csv", etag: null })
    .catch(unlessThere);
  await api.write("/v1/tools/{tool}", { tool, content, etag: null }).catch(unlessThere);
}

interface Props {
  starter: StarterId;
  taken: string[];
  close: () => void;
}

export function NewFlow({ taken, close, ...props }: Props) {
  const words = useWords();
  const common = useCommonWords();
  const [, navigate] = useLocation();
  const [starter, setStarter] = useState(props.starter);
  const [typed, setTyped] = useState<string>();
  const name = typed ?? (starter === "blank" ? "" : words.starters[starter].name);

  async function create() {
    const { flow, table } = STARTERS[starter].make();
    const id = freeId(slug(name) || "flow", taken, "-");
    if (table) await install(table);
    const content = prettyJson({ format: 1, id, name: name.trim(), ...flow });
    await api.write("/v1/flows/{flow}", { flow: id, content, etag: null });
    navigate(`/flows/${id}`);
  }

  return (
    <Dialog title={words.create} action={common.create} submit={create} close={close}>
      <Text
        required
        data-autofocus
        label={common.name}
        value={name}
        onChange={(name = "") => setTyped(name)}
      />
      <Radio.Group label={words.startFrom} value={starter} onChange={setStarter}>
        <SimpleGrid cols={2} spacing="xs" mt={6}>
          {STARTER_IDS.map((id) => (
            <Radio.Card key={id} value={id} className={classes.card}>
              <StarterCard id={id} />
            </Radio.Card>
          ))}
        </SimpleGrid>
      </Radio.Group>
    </Dialog>
  );
}
