import { Group, Select, TextInput } from "@mantine/core";
import { Paperclip, RotateCcw, SendHorizontal, Sparkles } from "lucide-react";
import { type ClipboardEvent, useState } from "react";
import { submitting } from "../../ui/form";
import { IconButton } from "../../ui/IconButton";
import { useEditor, useEditorState } from "../store";
import { Attach, type Attachment } from "./Attach";
import { settingsOf } from "./scenario";
import classes from "./Simulator.module.css";
import type { Turns } from "./useTurns";
import { useWords } from "./words";

const BUILT_IN = "";
const MOST_PASTED = 100;

function ReaderChoice({ readAgain }: { readAgain: () => void }) {
  const words = useWords();
  const editor = useEditor();
  const reader = useEditorState((state) => state.reader);
  const agents =
    useEditorState(({ workspace }) => workspace?.agents)?.filter(({ model }) => model) ?? [];
  if (agents.length === 0) return <span className="detail">{words.builtIn}</span>;

  function choose(id: string | null) {
    const agent = agents.find((agent) => agent.id === id);
    editor.update({ reader: agent?.id });
    if (agent) editor.changeScenario(settingsOf(agent));
    readAgain();
  }

  return (
    <>
      <Select
        size="xs"
        aria-label={words.reader}
        data={[
          { value: BUILT_IN, label: words.builtIn },
          ...agents.map(({ id, name }) => ({ value: id, label: words.modelOf(name) })),
        ]}
        value={reader ?? BUILT_IN}
        onChange={choose}
      />
      {reader && <IconButton icon={Sparkles} label={words.askAgain} onClick={readAgain} />}
    </>
  );
}

export function Composer({ turns, finished }: { turns: Turns; finished: boolean }) {
  const words = useWords();
  const [text, setText] = useState("");
  const [attaching, setAttaching] = useState(false);
  const busy = turns.reading.isPending;
  const send = (attachments?: Attachment[]) =>
    turns.add({ say: text, attachments }, () => setText(""));

  /** Each line of a pasted list is a message. */
  function paste(event: ClipboardEvent) {
    const lines = event.clipboardData
      .getData("text")
      .split(/[\r\n]+/)
      .filter((line) => line.trim());
    if (lines.length < 2 || finished || busy) return;
    event.preventDefault();
    turns.set([...turns.turns, ...lines.slice(0, MOST_PASTED).map((say) => ({ say }))]);
  }

  return (
    <form
      className={classes.composer}
      onSubmit={submitting(() => text.trim() && !finished && send())}
    >
      <TextInput
        autoFocus
        autoComplete="off"
        aria-label={words.message}
        placeholder={finished ? words.finished : words.message}
        readOnly={finished || busy}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        onPaste={paste}
        leftSection={
          <IconButton
            icon={Paperclip}
            label={words.attachment.title}
            disabled={finished || busy}
            onClick={() => setAttaching(true)}
          />
        }
        rightSection={
          <IconButton
            type="submit"
            icon={SendHorizontal}
            label={words.send}
            color="cyan"
            loading={busy}
            disabled={finished}
          />
        }
      />
      <Group wrap="nowrap" gap={4} mih={30}>
        <ReaderChoice readAgain={turns.readAgain} />
        {!finished && (
          <IconButton
            icon={RotateCcw}
            label={words.restart}
            ml="auto"
            onClick={() => turns.set([])}
          />
        )}
      </Group>
      {attaching && <Attach send={(file) => send([file])} close={() => setAttaching(false)} />}
    </form>
  );
}
