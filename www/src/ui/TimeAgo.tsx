import { useInterval } from "@mantine/hooks";
import { useState } from "react";
import { useLanguage } from "../i18n";
import { useCommonWords } from "./words";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS = [
  ["day", DAY],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;

/** "hace 5 minutos" for an RFC 3339 time, or its date when more than a week away. */
export function TimeAgo({ time }: { time: string }) {
  const language = useLanguage();
  const words = useCommonWords();
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), MINUTE, { autoInvoke: true });

  const date = new Date(time);
  const ahead = date.getTime() - now;
  const unit = UNITS.find(([, length]) => Math.abs(ahead) >= length);
  const relative = unit
    ? new Intl.RelativeTimeFormat(language).format(Math.trunc(ahead / unit[1]), unit[0])
    : words.justNow;
  return (
    <time dateTime={time} title={date.toLocaleString(language)}>
      {Math.abs(ahead) > 7 * DAY
        ? date.toLocaleDateString(language, { dateStyle: "medium" })
        : relative}
    </time>
  );
}
