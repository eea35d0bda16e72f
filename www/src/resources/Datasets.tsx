import { Stack, Table } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Table2 } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { useSession } from "../session/session";
import { ButtonsCell, ChangedCell, Collection, NameCell } from "../ui/Collection";
import { describeValue } from "../ui/describe";
import { Listing } from "../ui/Listing";
import { Panel } from "../ui/Panel";
import { Loaded } from "../ui/states";
import { useCommonWords } from "../ui/words";
import { DeleteResource, Upload } from "./parts";
import { useWords } from "./words";

type Dataset = Schemas["DatasetItem"];

const DATASET = "/v1/datasets/{dataset}";

export const useDatasets = () =>
  useQuery({ queryKey: ["datasets"], queryFn: () => api.all("/v1/datasets") });

function Preview({ table, close }: { table: Dataset; close: () => void }) {
  const words = useWords();
  const query = useQuery({
    queryKey: ["datasets", table.id],
    queryFn: () => api.get(`${DATASET}/rows`, { dataset: table.id, query: { limit: 50 } }),
  });
  return (
    <Panel title={table.id} close={close}>
      <Loaded query={query}>
        {({ items, next }) => (
          <Stack gap="xs">
            {next && <div className="detail">{words.firstRows(items.length, table.rows)}</div>}
            <Listing label={table.id} columns={table.columns}>
              {items.map(({ number, cells }) => (
                <Table.Tr key={number}>
                  {cells.map((cell, at) => (
                    <Table.Td key={at}>{describeValue(cell)}</Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Listing>
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}

export function Datasets() {
  const words = useWords();
  const common = useCommonWords();
  const writes = useSession().can("write");
  const datasets = useDatasets();
  const [open, setOpen] = useState<Dataset>();
  const upload = writes && (
    <Upload
      label={words.uploadTables}
      accept=".csv,.tsv,.xlsx,.json"
      existing={datasets.data}
      idOf={(name) => name.replace(/\s*\.[^.]*$/, "")}
      write={(dataset, content, etag) =>
        api.write(DATASET, { dataset, content, type: "application/octet-stream", etag })
      }
    />
  );
  return (
    <>
      <Collection
        query={datasets}
        icon={Table2}
        words={words.datasets}
        action={upload}
        columns={[common.name, words.size, words.changed, ""]}
      >
        {(table) => (
          <Table.Tr key={table.id}>
            <NameCell detail={table.columns.join(", ")} open={() => setOpen(table)}>
              {table.id}
            </NameCell>
            <Table.Td>{words.rows(table.rows)}</Table.Td>
            <ChangedCell item={table} />
            <ButtonsCell>
              {writes && (
                <DeleteResource
                  item={table}
                  remove={() => api.delete(DATASET, { dataset: table.id })}
                />
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open && <Preview table={open} close={() => setOpen(undefined)} />}
    </>
  );
}
