import { useState } from "react";
import { api } from "../api/client";
import { useSession } from "../session/session";
import { Copyable } from "../ui/Copyable";
import { Dialog } from "../ui/Dialog";
import { Text } from "../ui/form";
import { useCommonWords } from "../ui/words";
import { useWords } from "./words";

/** A person goes straight in. Someone with a key is given the new workspace's own. */
export default function NewWorkspace(props: { enter: (id: string) => void; close: () => void }) {
  const words = useWords();
  const common = useCommonWords();
  const { person } = useSession();
  const [name = "", setName] = useState<string>();

  async function create() {
    const { id, key } = await api.post("/v1/workspaces", { body: { name } });
    if (!key) props.enter(id);
    return key ?? "";
  }

  const showKey = (key: string) => (
    <Copyable label={words.apiKey} description={words.workspaceKeyHelp} value={key} />
  );
  return (
    <Dialog
      title={words.newWorkspace}
      action={common.create}
      submit={create}
      shows={person ? undefined : showKey}
      close={props.close}
    >
      <Text
        required
        data-autofocus
        label={common.name}
        description={words.newWorkspaceHelp}
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}
