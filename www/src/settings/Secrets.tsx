import { Button, Table } from "@mantine/core";
import { LockKeyhole } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useUserNames } from "../api/summaries";
import { useSession } from "../session/session";
import { AddButton, ButtonsCell, ChangedCell, Collection, NameCell } from "../ui/Collection";
import { DeleteButton } from "../ui/DeleteButton";
import { Dialog } from "../ui/Dialog";
import { useCommonWords } from "../ui/words";
import { NewSecret, SecretValue, useSecrets } from "./SecretField";
import { useWords } from "./words";

function Replace({ secret, close }: { secret: string; close: () => void }) {
  const words = useWords();
  const common = useCommonWords();
  const [value = "", setValue] = useState<string>();
  const save = () => api.put("/v1/secrets/{secret}", { secret, body: { value: value.trim() } });
  return (
    <Dialog title={words.replaceNamed(secret)} action={common.save} submit={save} close={close}>
      <SecretValue value={value} onChange={setValue} />
    </Dialog>
  );
}

export function Secrets() {
  const words = useWords();
  const common = useCommonWords();
  const userNames = useUserNames();
  const writes = useSession().can("write");
  const [open, setOpen] = useState<{ secret: string } | "new">();
  const close = () => setOpen(undefined);
  return (
    <>
      <Collection
        query={useSecrets()}
        icon={LockKeyhole}
        words={words.secrets}
        action={writes && <AddButton onClick={() => setOpen("new")}>{words.newSecret}</AddButton>}
        columns={[common.name, words.usedBy, words.changed, ""]}
      >
        {(item) => (
          <Table.Tr key={item.id}>
            <NameCell detail={item.origins.join(", ")}>{item.id}</NameCell>
            <Table.Td>
              {userNames(item.usedBy) || <span className="detail">{words.unused}</span>}
            </Table.Td>
            <ChangedCell item={item} />
            <ButtonsCell>
              {writes && (
                <>
                  <Button
                    variant="default"
                    size="xs"
                    flex="none"
                    aria-label={words.replaceNamed(item.id)}
                    onClick={() => setOpen({ secret: item.id })}
                  >
                    {words.replace}
                  </Button>
                  <DeleteButton
                    name={item.id}
                    disabled={item.usedBy.length > 0}
                    remove={() => api.delete("/v1/secrets/{secret}", { secret: item.id })}
                  />
                </>
              )}
            </ButtonsCell>
          </Table.Tr>
        )}
      </Collection>
      {open === "new" ? <NewSecret close={close} /> : open && <Replace {...open} close={close} />}
    </>
  );
}
