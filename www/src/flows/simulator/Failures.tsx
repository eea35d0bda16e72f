import { Alert } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { isList, showJson } from "../../json";
import { own } from "../../records";
import classes from "../history/Difference.module.css";
import { Words } from "../history/Difference";
import type { ScenarioFailure } from "../model/types";
import { useWords } from "./words";

const asLines = (value: unknown) =>
  isList(value) ? value.map(showJson).join("\n") : showJson(value ?? undefined);

/** How the result differs from what a test expects. */
export function Failures({ failures }: { failures: ScenarioFailure[] }) {
  const words = useWords();
  if (failures.length === 0) return null;
  return (
    <Alert
      variant="default"
      p="xs"
      icon={<CircleAlert color="var(--mantine-color-error)" />}
      title={words.failedExpectation}
    >
      <dl className={classes.facts}>
        {failures.map(({ field, expected, actual }) => (
          <div key={field}>
            <dt>{own(words.expected, field) ?? field}</dt>
            <dd>
              <Words before={asLines(expected)} after={asLines(actual)} />
            </dd>
          </div>
        ))}
      </dl>
    </Alert>
  );
}
