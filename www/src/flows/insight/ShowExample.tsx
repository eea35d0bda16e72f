import { Button } from "@mantine/core";
import { notify } from "../../ui/notify";
import { exampleOf } from "../engine";
import type { Problem } from "../model/types";
import { useEditor } from "../store";
import { useWords } from "./words";

const RULES_OVER_PATHS: Problem["code"][] = [
  "unconfirmed_write",
  "repeated_write",
  "remembered_write",
  "unverified_customer",
  "field_not_in_sample",
  "too_many_turns",
];

export const hasExample = ({ code }: Problem) => RULES_OVER_PATHS.includes(code);

/** Plays a conversation that shows a warning. In a large flow it is only worked out now. */
export function ShowExample({ problem }: { problem: Problem }) {
  const words = useWords();
  const editor = useEditor();
  function show() {
    const { flow, workspace } = editor.state();
    const example = problem.example ?? exampleOf(flow, workspace, problem);
    if (example) editor.simulate(example);
    else notify(words.noExample);
  }
  return (
    <Button size="compact-xs" variant="light" onClick={show}>
      {words.showExample}
    </Button>
  );
}
