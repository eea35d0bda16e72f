import { TagsInput } from "@mantine/core";
import { useState } from "react";
import { Dialog } from "../../ui/Dialog";
import { Choice, LongText } from "../../ui/form";
import type { ScenarioTurn } from "../model/types";
import { useWords } from "./words";

export type Attachment = NonNullable<ScenarioTurn["attachments"]>[number];

const FILES = {
  photo: { id: "photo", name: "photo.jpg", mediaType: "image/jpeg" },
  pdf: { id: "pdf", name: "document.pdf", mediaType: "application/pdf" },
};

/** Stands in for a file with what would be read in it, as a mock does for an API. */
export function Attach({ send, close }: { send: (file: Attachment) => void; close: () => void }) {
  const { attachment: words, send: action } = useWords();
  const [kind = "photo", setKind] = useState<keyof typeof FILES>();
  const [text, setText] = useState<string>();
  const [codes, setCodes] = useState<string[]>([]);
  const submit = () => Promise.resolve(send({ file: FILES[kind], text, codes }));
  return (
    <Dialog title={words.title} {...{ action, submit, close }}>
      <Choice label={words.kind} labels={words.kinds} value={kind} onChange={setKind} />
      <LongText
        data-autofocus
        label={words.text}
        description={words.textHelp}
        minRows={3}
        value={text}
        onChange={setText}
      />
      <TagsInput label={words.codes} splitChars={[]} value={codes} onChange={setCodes} />
    </Dialog>
  );
}
