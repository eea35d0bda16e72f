import { FileButton } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import type { Schemas } from "../api/client";
import { useUserNames } from "../api/summaries";
import { author } from "../ui/author";
import { AddButton } from "../ui/Collection";
import { confirm } from "../ui/confirm";
import { DeleteButton } from "../ui/DeleteButton";
import { notify, notifyFailure } from "../ui/notify";
import { useWords } from "./words";

type Resource = Pick<Schemas["DocumentItem"], "id" | "etag" | "updatedAt" | "updatedBy" | "usedBy">;

export function DeleteResource(props: { item: Resource; remove: () => Promise<unknown> }) {
  const words = useWords();
  const users = useUserNames()(props.item.usedBy);
  const message = users ? words.usedBy(users) : undefined;
  return <DeleteButton name={props.item.id} message={message} remove={props.remove} />;
}

interface UploadProps {
  label: string;
  accept: string;
  existing: Resource[] | undefined;
  idOf: (fileName: string) => string;
  write: (id: string, file: File, etag: string | null) => Promise<unknown>;
}

/** Uploads files one by one, asking before any takes another's place. */
export function Upload({ label, accept, existing, idOf, write }: UploadProps) {
  const words = useWords();
  const reset = useRef<() => void>(null);
  const { mutate, isPending } = useMutation({
    mutationFn: ({ id, file, etag }: { id: string; file: File; etag: string | null }) =>
      write(id, file, etag),
    onSuccess: (_, { file }) => notify(words.uploaded(file.name)),
    onError: (error, { file }) => notifyFailure(error, words.notUploaded(file.name)),
    scope: { id: "uploads" },
    meta: { inline: true },
  });

  function upload(files: File[]) {
    for (const file of files) {
      const id = idOf(file.name.normalize().replace(/[^\p{L}\p{N}_. (),+&'-]/gu, "_"));
      const old = existing?.find((item) => item.id === id);
      const send = () => mutate({ id, file, etag: old?.etag ?? null });
      if (old) {
        const message = words.replaceHelp(author(old.updatedBy));
        confirm({ title: words.exists(id), message, action: words.replace, onConfirm: send });
      } else send();
    }
    reset.current?.();
  }

  return (
    <FileButton multiple accept={accept} resetRef={reset} onChange={upload}>
      {(props) => (
        <AddButton {...props} loading={isPending}>
          {label}
        </AddButton>
      )}
    </FileButton>
  );
}
