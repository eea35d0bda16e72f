import { Badge, Stack } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { sentence } from "../../ui/sentence";
import { Value } from "../../ui/Values";
import { Block } from "../Block";
import classes from "../inbox.module.css";
import { useWords } from "./words";

export const HttpStatus = ({ status }: { status: number }) => (
  <Badge color={status < 300 ? "teal" : "red"} size="sm" flex="none">
    HTTP {status}
  </Badge>
);

export function ToolCall({
  call: { tool, params, answer, milliseconds },
}: {
  call: Schemas["ToolTrace"];
}) {
  const words = useWords();
  return (
    <details className={classes.fold} open={Boolean(answer.error)}>
      <summary>
        <span className="code">{tool}</span>{" "}
        <span className="detail">
          {[answer.status ?? (answer.error && words.noAnswer), `${milliseconds} ms`]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </summary>
      <Stack gap="xs" py={6}>
        <Block title={words.sent}>
          <Value value={params} />
        </Block>
        <Block title={words.received}>
          {answer.error ? (
            <div className="fault">{sentence(answer.error)}</div>
          ) : (
            <Value value={answer.body} />
          )}
        </Block>
      </Stack>
    </details>
  );
}
