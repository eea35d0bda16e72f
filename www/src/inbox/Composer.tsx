import { Button, FileButton, Group, Pill, Stack, Textarea } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Paperclip, SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import type { Schemas } from "../api/client";
import { base64Of, randomId } from "../ui/bytes";
import { submitting } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { FailureAlert } from "../ui/states";
import { useUnsaved } from "../ui/unsaved";
import classes from "./inbox.module.css";
import { useWords } from "./words";

const LARGEST_FILE = 16 << 20;

/** The id changes with the content, so sending the same message again never repeats it. */
interface Unsent {
  id: string;
  text: string;
  files: File[];
}

const BLANK: Unsent = { id: "", text: "", files: [] };

/** Files stay only until a reload, and the message is then another. */
const keepable = (unsent: Unsent) =>
  unsent.files.length > 0 ? { ...unsent, files: [], id: randomId() } : unsent;

async function upload(file: File) {
  if (file.size > LARGEST_FILE) throw new Error(useWords.current().tooLarge(file.name));
  const data = await base64Of(file);
  return { name: file.name, mediaType: file.type || "application/octet-stream", data };
}

interface Props {
  /** Whom it writes to. */
  to: string;
  label: string;
  hint?: string | false;
  send: (message: Required<Schemas["StaffReply"]>) => Promise<unknown>;
}

export function Composer({ to, label, hint, send }: Props) {
  const words = useWords();
  const [unsent = BLANK, setUnsent] = useUnsaved(["reply", to], {
    storage: sessionStorage,
    keepable,
  });
  const { text, files } = unsent;
  const reset = useRef<() => void>(null);
  const change = (part: Partial<Unsent>) => setUnsent({ ...unsent, ...part, id: randomId() });

  const sending = useMutation({
    async mutationFn({ id, text, files }: Unsent) {
      await send({ id, text: text.trim(), attachments: await Promise.all(files.map(upload)) });
      setUnsent(undefined);
    },
    meta: { inline: true },
  });
  const ready = (text.trim() !== "" || files.length > 0) && !sending.isPending;
  const submit = () => ready && sending.mutate(unsent);

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  }

  function attach(chosen: File[]) {
    change({ files: [...files, ...chosen] });
    reset.current?.();
  }

  return (
    <form className={classes.composer} onSubmit={submitting(submit)}>
      <Stack gap={6}>
        <FailureAlert error={sending.error} />
        {files.length > 0 && (
          <Pill.Group>
            {files.map(({ name }, at) => (
              <Pill
                key={at}
                withRemoveButton
                removeButtonProps={{
                  "aria-label": words.detach(name),
                  "aria-hidden": false,
                  tabIndex: 0,
                }}
                onRemove={() => change({ files: files.toSpliced(at, 1) })}
              >
                {name}
              </Pill>
            ))}
          </Pill.Group>
        )}
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <FileButton multiple resetRef={reset} onChange={attach}>
            {(props) => <IconButton {...props} icon={Paperclip} label={words.attach} size={36} />}
          </FileButton>
          <Textarea
            autosize
            maxRows={8}
            flex={1}
            aria-label={label}
            placeholder={label}
            readOnly={sending.isPending}
            value={text}
            onChange={(event) => change({ text: event.currentTarget.value })}
            onKeyDown={sendOnEnter}
          />
          <Button
            type="submit"
            rightSection={<SendHorizontal />}
            disabled={!ready}
            loading={sending.isPending}
          >
            {words.send}
          </Button>
        </Group>
        {hint && <div className="detail">{hint}</div>}
      </Stack>
    </form>
  );
}
