/** What the tabs are built of. */
import { Group, Progress, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { useLanguage } from "../../i18n";
import { type Overlay, useEditor } from "../store";
import classes from "./Insight.module.css";
import { useWords } from "./words";

/** Draws over the canvas for as long as the caller is shown. */
export function useOverlay(overlay: Overlay | undefined) {
  const editor = useEditor();
  useEffect(() => {
    editor.update({ overlay });
    return () => editor.update({ overlay: undefined });
  }, [editor, overlay]);
}

export function Part(props: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <Stack component="section" aria-label={props.title} gap={6}>
      <Group justify="space-between" wrap="nowrap" mih={22}>
        <Title order={3} size="sm">
          {props.title}
        </Title>
        {props.action}
      </Group>
      {props.children}
    </Stack>
  );
}

/** A few large numbers side by side, each over what it counts. */
export const Amounts = ({ amounts }: { amounts: [amount: ReactNode, label: string][] }) => (
  <Group grow align="start" gap="xs">
    {amounts.map(([amount, label]) => (
      <Text key={label} size="xs" c="dimmed">
        <Text component="b" display="block" size="lg" fw={600} c="bright">
          {amount}
        </Text>{" "}
        {label}
      </Text>
    ))}
  </Group>
);

export type Bar = [label: string, count: number];

/** A bar chart that reads as a list. With nothing to count it is left out. */
export function Bars({ bars, ...part }: { title: string; action?: ReactNode; bars: Bar[] }) {
  const language = useLanguage();
  const most = Math.max(...bars.map(([, count]) => count));
  if (bars.length === 0) return null;
  return (
    <Part {...part}>
      <ul className={classes.list}>
        {bars.map(([label, count]) => (
          <li key={label} className={classes.bar}>
            <span>{label}</span> <b>{count.toLocaleString(language)}</b>
            <Progress value={(100 * count) / most} size={5} aria-hidden />
          </li>
        ))}
      </ul>
    </Part>
  );
}

export function Columns({ bars }: { bars: Bar[] }) {
  const { highest } = useWords();
  const most = Math.max(1, ...bars.map(([, count]) => count));
  return (
    <div>
      <div className={classes.columns}>
        {bars.map(([label, count]) => (
          <span
            key={label}
            role="img"
            title={`${label}: ${count}`}
            style={{ height: `${(100 * count) / most}%` }}
          />
        ))}
      </div>
      <Group justify="space-between">
        {[bars.at(0)?.[0], highest(most), bars.at(-1)?.[0]].map((text, index) => (
          <Text key={index} size="xs" c="dimmed">
            {text}
          </Text>
        ))}
      </Group>
    </div>
  );
}
