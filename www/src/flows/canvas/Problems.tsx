import { Button, Group, Text, UnstyledButton } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import { sentence } from "../../ui/sentence";
import { describeProblem } from "../describe";
import { declare } from "../fields/VariablePicker";
import { hasExample, ShowExample } from "../insight/ShowExample";
import type { Problem } from "../model/types";
import { useEditor, useEditorState } from "../store";
import { useVocabulary } from "../vocabulary";
import classes from "./Problems.module.css";
import { useAddNode } from "./useAddNode";
import { useWords } from "./words";

const MOST_LISTED = 100;
/** Warnings that are slips, where the others may be what the author means. */
const MENDABLE = ["unreachable_node", "maybe_empty"];

export function ProblemLine({ problem, onClick }: { problem: Problem; onClick: () => void }) {
  const words = useWords();
  const Icon = problem.severity === "error" ? CircleAlert : TriangleAlert;
  return (
    <UnstyledButton className={classes.line} onClick={onClick}>
      <Icon className={classes[problem.severity]} role="img" aria-label={words[problem.severity]} />
      <span>
        {problem.node && <b>{problem.node}</b>} {describeProblem(problem, useVocabulary())}{" "}
        <small>{sentence(problem.help ?? "")}</small>
      </span>
    </UnstyledButton>
  );
}

function Fix({ problem }: { problem: Problem }) {
  const { code, name } = problem;
  const words = useWords();
  const editor = useEditor();
  const addNode = useAddNode();
  const readOnly = useEditorState((state) => state.readOnly);
  if (hasExample(problem)) return <ShowExample problem={problem} />;
  if (readOnly) return null;
  if (code === "no_start") {
    return (
      <Button size="compact-xs" variant="light" onClick={() => addNode("start")}>
        {words.addStart}
      </Button>
    );
  }
  if (code !== "undeclared_variable" || !name) return null;
  return (
    <Button
      size="compact-xs"
      variant="light"
      onClick={() => {
        declare(editor, name, "text");
        editor.goTo({ field: `variables.${name}.type` });
      }}
    >
      {words.declare}
    </Button>
  );
}

/** Stops showing this kind of warning for this flow. */
function Allow({ problem: { code, severity } }: { problem: Problem }) {
  const words = useWords();
  const editor = useEditor();
  const readOnly = useEditorState((state) => state.readOnly);
  if (readOnly || !code || severity === "error" || MENDABLE.includes(code)) return null;
  const allow = () => editor.edit((flow) => (flow.allow ??= []).push(code));
  return (
    <Button size="compact-xs" variant="subtle" onClick={allow}>
      {words.allow}
    </Button>
  );
}

export function Problems() {
  const words = useWords();
  const editor = useEditor();
  const problems = useEditorState((state) => state.problems);
  const [open, setOpen] = useLocalStorage({ key: "cauce.problems", defaultValue: true });
  const errors = problems.filter(({ severity }) => severity === "error");
  const warnings = problems.filter(({ severity }) => severity !== "error");
  const listed = problems.slice(0, MOST_LISTED);

  return (
    <section className={classes.problems} aria-label={words.problems}>
      <UnstyledButton
        className={classes.summary}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Group component="span" gap={6} role="status">
          {problems.length === 0 && <CircleCheck className={classes.sound} />}
          {problems.length === 0 && words.noProblems}
          {errors.length > 0 && <CircleAlert className={classes.error} />}
          {errors.length > 0 && <span>{words.errors(errors.length)}</span>}
          {warnings.length > 0 && <TriangleAlert className={classes.warning} />}
          {warnings.length > 0 && <span>{words.warnings(warnings.length)}</span>}
        </Group>
        {problems.length > 0 && (open ? <ChevronDown /> : <ChevronUp />)}
      </UnstyledButton>
      {open && problems.length > 0 && (
        <ul>
          {listed.map((problem, index) => (
            <li key={index}>
              <ProblemLine problem={problem} onClick={() => editor.goTo(problem)} />
              <Fix problem={problem} />
              <Allow problem={problem} />
            </li>
          ))}
          {problems.length > listed.length && (
            <Text component="li" size="xs" c="dimmed" px="sm" py={4}>
              {words.more(problems.length - listed.length)}
            </Text>
          )}
        </ul>
      )}
    </section>
  );
}
