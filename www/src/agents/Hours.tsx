import { Group, Switch, Text as Prose } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { Fragment } from "react";
import { filled } from "../records";
import { type Field, fieldsOf, Rows, Section, Text } from "../ui/form";
import { IconButton } from "../ui/IconButton";
import { zoneName } from "../ui/locales";
import { useCommonWords } from "../ui/words";
import type { AgentFile } from "./agent";
import { useWords } from "./words";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
const OFFICE = "09:00-18:00";
const WEEKDAYS = Object.fromEntries(DAYS.slice(0, 5).map((day) => [day, [OFFICE]]));

/** A file may say `9:00` or `24:00`, which a time input cannot show. */
const timesOf = (shift: string) =>
  shift.split(/[-–]/).map((time) => time.trim().replace(/^\d:/, "0$&").replace(/^24/, "00"));

function Day({ name, value, onChange }: Field<string[]> & { name: string }) {
  const words = useWords();
  const { remove } = useCommonWords();
  const shifts = value ?? [];
  return (
    <Group role="group" aria-label={name} gap="xs" wrap="nowrap" mih={36}>
      <Prose size="sm" fw={550} w={92} flex="none">
        {name}
      </Prose>
      <Group gap="xs" flex={1}>
        {shifts.length === 0 && <span className="detail">{words.closed}</span>}
        {shifts.map(timesOf).map((times, at) => (
          <Group key={at} gap={4} wrap="nowrap">
            {[words.from, words.to].map((label, end) => (
              <Fragment key={label}>
                {end > 0 && "–"}
                <Text
                  required
                  w={126}
                  type="time"
                  aria-label={label}
                  value={times[end]}
                  onChange={(time = "") =>
                    onChange(shifts.with(at, times.with(end, time).join("-")))
                  }
                />
              </Fragment>
            ))}
            <IconButton
              icon={X}
              label={remove}
              onClick={() => onChange(filled(shifts.toSpliced(at, 1)))}
            />
          </Group>
        ))}
      </Group>
      <IconButton
        icon={Plus}
        label={words.addShift}
        onClick={() => onChange([...shifts, shifts.length > 0 ? "-" : OFFICE])}
      />
    </Group>
  );
}

export function Hours(file: Field<AgentFile>) {
  const words = useWords();
  const hours = fieldsOf(file)("hours");
  const field = fieldsOf({ ...hours, onChange: (week) => hours.onChange(week ?? {}) });
  const holidays = field("holidays");
  return (
    <>
      <Switch
        label={words.hasHours}
        description={words.hoursHelp(zoneName(file.value?.timeZone ?? ""))}
        checked={Boolean(hours.value)}
        onChange={(event) => hours.onChange(event.currentTarget.checked ? WEEKDAYS : undefined)}
      />
      {hours.value && (
        <>
          <Section title={words.fields.hours}>
            {DAYS.map((day) => (
              <Day key={day} name={words.days[day]} {...field(day)} />
            ))}
          </Section>
          <Section title={words.holidays}>
            <Rows
              rows={holidays.value?.map((date) => ({ date })) ?? []}
              onChange={(rows) => holidays.onChange(filled(rows.map(({ date }) => date)))}
              blank={{ date: "" }}
              add={words.addHoliday}
            >
              {({ date }, change) => (
                <Text
                  required
                  type="date"
                  aria-label={words.holiday}
                  value={date}
                  onChange={(date = "") => change({ date })}
                />
              )}
            </Rows>
          </Section>
        </>
      )}
    </>
  );
}
