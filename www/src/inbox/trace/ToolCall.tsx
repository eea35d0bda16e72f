import { Badge, Stack } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { describeValue } from "../../flows/describe";
import { isRecord } from "../../json";
import { sentence } from "../../ui/sentence";
import { Values } from "../../ui/Values";
import { Block } from "../Block";
import classes from "../inbox.module.css";
import { useWords } from "./words";

export const HttpStatus = ({ status }: { status: number }) => (
  <Badge color={status < 300 ? "teal" : "red"} size="sm" flex="none">
    HTTP {status}
  </Badge>
);

const Data = ({ value }: { value: unknown }) =>
  isRecord(value) ? <Values values={value} /> : <div>{describeValue(value).slice(0, 600)}</div>;

export function ToolCall({
  call: { tool, params, answer, milliseconds },
}: {
  call: Schemas["ToolTrace"];
}) {
  const words = useWords();
  return (
    <details className={classes.fold}>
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
          <Data value={params} />
        </Block>
        <Block title={words.received}>
          {answer.error && <div className="fault">{sentence(answer.error)}</div>}
          <Data value={answer.body} />
        </Block>
      </Stack>
    </details>
  );
}
