import { Anchor } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { useMemo } from "react";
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

export function Attachment(props: { conversation: string; file: Schemas["StoredFile"] }) {
  const words = useWords();
  const { conversation, file } = props;
  const name = file.name ?? words.file;
  const isPicture = PICTURE.test(file.mediaType);
  const isSound = file.mediaType.startsWith("audio/");
  const load = () => api.bytes(`${CONVERSATION}/files/{file}`, { conversation, file: file.id });
  const blob = useQuery({
    queryKey: ["file", conversation, file.id],
    queryFn: load,
    enabled: isPicture || isSound,
    staleTime: "static",
  }).data;
  const show = useMemo(() => blob && showing(blob), [blob]);
  const save = useMutation({
    mutationFn: async () => download(name, await load(), file.mediaType),
  });
  return (
    <div className={classes.file}>
      {show && isPicture && <img ref={show} alt="" />}
      {show && isSound && <audio ref={show} controls aria-label={name} />}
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
