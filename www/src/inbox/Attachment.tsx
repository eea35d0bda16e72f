import { Anchor } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { api, type Schemas } from "../api/client";
import { download } from "../ui/download";
import { CONVERSATION } from "./conversation";
import classes from "./inbox.module.css";
import { useWords } from "./words";

/** Not SVG, which can hold a script. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

/** A ref that shows a blob for as long as its element is on the page. */
const showing = (blob: Blob) => (element: HTMLImageElement | HTMLAudioElement | null) => {
  if (!element) return;
  const url = URL.createObjectURL(blob);
  element.src = url;
  return () => URL.revokeObjectURL(url);
};

const loadPreview = async (bytes: Promise<Blob>) => ({ ref: showing(await bytes) });

export function Attachment(props: { conversation: string; file: Schemas["StoredFile"] }) {
  const words = useWords();
  const { conversation, file } = props;
  const name = file.name ?? words.file;
  const isPicture = PICTURE.test(file.mediaType);
  const isSound = file.mediaType.startsWith("audio/");
  const load = () => api.bytes(`${CONVERSATION}/files/{file}`, { conversation, file: file.id });
  const preview = useQuery({
    queryKey: ["file", conversation, file.id],
    queryFn: () => loadPreview(load()),
    enabled: isPicture || isSound,
    staleTime: "static",
  }).data;
  const save = useMutation({
    mutationFn: async () => download(name, await load(), file.mediaType),
  });
  return (
    <div className={classes.file}>
      {preview && isPicture && <img ref={preview.ref} alt="" />}
      {preview && isSound && <audio ref={preview.ref} controls aria-label={name} />}
      <Anchor
        component="button"
        c="inherit"
        inherit
        underline="always"
        onClick={() => save.mutate()}
      >
        <Paperclip /> {name}
      </Anchor>
    </div>
  );
}
