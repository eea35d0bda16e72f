import { Button, Group, UnstyledButton } from "@mantine/core";
import { CircleAlert, Headset, Sparkles } from "lucide-react";
import { useEffect, useRef } from "react";
import { author } from "../ui/author";
import { Bubble } from "../ui/Bubble";
import { sentence } from "../ui/sentence";
import { Failed, Loading } from "../ui/states";
import { TimeAgo } from "../ui/TimeAgo";
import { Attachment } from "./Attachment";
import { type Entry, hasThought, type Pages, reasonLabel } from "./conversation";
import classes from "./inbox.module.css";
import { useWords as useTraceWords } from "./trace/words";
import { useWords } from "./words";

interface Props {
  conversation: string;
  /** The entry whose trace is on show. */
  traced?: number;
  trace: (entry: number) => void;
  /** In the test chat the user is the customer, and may tap the options on offer. */
  choose?: (choice: number, label: string) => void;
}

function Exchange({ entry, isLast, ...props }: Props & { entry: Entry; isLast: boolean }) {
  const words = useWords();
  const { title } = useTraceWords();
  const { conversation, traced, trace, choose } = props;
  const { number, at, kind, heard, by, messages, status, reason, delivery } = entry;
  const [customer, agent] = choose ? (["own", "other"] as const) : (["other", "own"] as const);

  if (kind !== "turn" && kind !== "reply") {
    return (
      <div className={classes.event}>
        {words.events[kind](author(by ?? ""))} · <TimeAgo time={at} />
      </div>
    );
  }
  return (
    <div className={classes.exchange}>
      {heard && (
        <Bubble side={customer}>
          {heard.text}
          {heard.attachments.map((file) => (
            <Attachment key={file.id} conversation={conversation} file={file} />
          ))}
        </Bubble>
      )}
      {messages.map(({ text, options, files }, index) => (
        <Bubble key={index} side={agent}>
          {text}
          {files?.map((file, index) =>
            typeof file === "string" ? (
              <div key={index}>{file}</div>
            ) : (
              <Attachment key={index} conversation={conversation} file={file} />
            ),
          )}
          {options && (
            <Group gap={6} mt={6}>
              {options.map((label, choice) =>
                choose && isLast ? (
                  <Button
                    key={choice}
                    size="xs"
                    variant="default"
                    onClick={() => choose(choice, label)}
                  >
                    {label}
                  </Button>
                ) : (
                  <span key={choice} className={classes.option}>
                    {label}
                  </span>
                ),
              )}
            </Group>
          )}
        </Bubble>
      ))}
      <div className={classes.meta} data-side={messages.length > 0 ? agent : customer}>
        {by && <b>{author(by)}</b>}
        <TimeAgo time={at} />
        {hasThought(entry) && (
          <UnstyledButton aria-pressed={traced === number} onClick={() => trace(number)}>
            <Sparkles /> {title}
          </UnstyledButton>
        )}
      </div>
      {delivery && (
        <div className={classes.meta} data-side={agent} data-fault>
          <CircleAlert />
          {words.deliveries[delivery.state]} {"cause" in delivery && sentence(delivery.cause)}
        </div>
      )}
      {status === "escalated" && (
        <div className={classes.event}>
          <Headset /> {words.escalated} · {reasonLabel(reason ?? "")}
        </div>
      )}
    </div>
  );
}

export function Transcript({ pages, ...props }: Props & { pages: Pages }) {
  const words = useWords();
  const { data: entries, error } = pages;
  const scroller = useRef<HTMLDivElement>(null);
  // Whoever had scrolled back to read should still see what they send.
  const sent = entries?.findLast(({ kind }) => props.choose ?? kind === "reply")?.number;
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [sent]);

  if (!entries) {
    return error ? <Failed error={error} retry={() => void pages.refetch()} /> : <Loading />;
  }
  return (
    <div
      ref={scroller}
      className={classes.scroller}
      role="log"
      aria-label={words.messages}
      tabIndex={0}
    >
      <div className={classes.transcript}>
        {pages.hasNextPage && (
          <Button
            variant="subtle"
            size="xs"
            loading={pages.isFetchingNextPage}
            onClick={() => void pages.fetchNextPage()}
          >
            {words.earlier}
          </Button>
        )}
        {entries.map((entry) => (
          <Exchange key={entry.number} entry={entry} isLast={entry === entries.at(-1)} {...props} />
        ))}
      </div>
    </div>
  );
}
