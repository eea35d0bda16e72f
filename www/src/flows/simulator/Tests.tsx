import {
  Badge,
  Button,
  Divider,
  Group,
  Stack,
  Text,
  TextInput,
  UnstyledButton,
} from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { CheckCheck, Trash2 } from "lucide-react";
import { useState } from "react";
import { prettyJson } from "../../json";
import { useSession } from "../../session/session";
import { confirm } from "../../ui/confirm";
import { download } from "../../ui/download";
import { submitting } from "../../ui/form";
import { IconButton } from "../../ui/IconButton";
import { slug } from "../../ui/ids";
import { notify } from "../../ui/notify";
import { Loaded } from "../../ui/states";
import { simulateFlow } from "../engine";
import type { Scenario } from "../model/types";
import { type EditorState, useEditor, useEditorState } from "../store";
import { addTest, loadTests, replaceTest, type Test } from "./saved";
import { asTest, completeScenario } from "./scenario";
import classes from "./Simulator.module.css";
import { useWords } from "./words";

/** A test that expects what the flow now does in this scenario. */
function recorded({ flow, workspace }: EditorState, scenario: Scenario) {
  const simulation = simulateFlow(flow, scenario, workspace);
  if (simulation instanceof Error) throw simulation;
  return { ...asTest(scenario, simulation), flow: flow.id };
}

function NewTest({
  action,
  keep,
}: {
  action: string;
  keep: (id: string, test: Scenario) => unknown;
}) {
  const words = useWords();
  const editor = useEditor();
  const talked = useEditorState(({ scenario }) => scenario.turns.length > 0);
  const [name, setName] = useState("");
  const save = useMutation({
    async mutationFn() {
      const state = editor.state();
      await keep(
        slug(`${state.flow.id} ${name}`),
        recorded(state, { ...completeScenario(state), name: name.trim() }),
      );
      setName("");
    },
  });
  return (
    <form onSubmit={submitting(save.mutate)}>
      <Stack gap="xs">
        <TextInput
          label={words.testName}
          description={!talked && words.talkFirst}
          required
          withAsterisk={false}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Button type="submit" variant="light" disabled={!talked} loading={save.isPending}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}

function TestList({ tests, showChat }: { tests: Test[]; showChat: () => void }) {
  const words = useWords();
  const editor = useEditor();
  const writes = useSession().can("write");
  const flow = useEditorState((state) => state.flow);
  const workspace = useEditorState((state) => state.workspace);
  const remove = useMutation({
    mutationFn: (test: Test) => replaceTest(test),
  });
  const accept = useMutation({
    mutationFn: (test: Test) => replaceTest(test, recorded(editor.state(), test.scenario)),
  });
  const passing = tests.filter(({ scenario }) => {
    const simulation = simulateFlow(flow, scenario, workspace);
    return !(simulation instanceof Error) && simulation.failures.length === 0;
  });
  if (tests.length === 0) return null;

  return (
    <Stack gap={2}>
      <Divider label={words.passing(passing.length, tests.length)} labelPosition="left" mb={4} />
      {tests.map((test) => (
        <Group key={`${test.id}/${test.index}`} gap={2} wrap="nowrap">
          <UnstyledButton
            className={classes.test}
            onClick={() => {
              editor.simulate(test.scenario);
              showChat();
            }}
          >
            <Badge component="span" flex="none" color={passing.includes(test) ? "teal" : "red"}>
              {passing.includes(test) ? words.passes : words.fails}
            </Badge>
            {test.name}
          </UnstyledButton>
          {writes && !passing.includes(test) && (
            <IconButton
              icon={CheckCheck}
              label={words.accept}
              onClick={() => accept.mutate(test)}
            />
          )}
          {writes && (
            <IconButton
              icon={Trash2}
              label={words.deleteTest(test.name)}
              onClick={() =>
                confirm({
                  title: words.deleteTest(test.name),
                  message: words.deleteTestHelp,
                  onConfirm: () => remove.mutate(test),
                })
              }
            />
          )}
        </Group>
      ))}
    </Stack>
  );
}

function SavedTests({ showChat }: { showChat: () => void }) {
  const words = useWords();
  const flow = useEditorState((state) => state.flow.id);
  const tests = useQuery({ queryKey: ["tests", flow], queryFn: () => loadTests(flow) });

  const keep = (id: string, test: Scenario) =>
    addTest(id, test).then(() => notify(words.testSaved));

  return (
    <>
      {useSession().can("write") && <NewTest action={words.saveTest} keep={keep} />}
      <Loaded query={tests}>{(tests) => <TestList tests={tests} showChat={showChat} />}</Loaded>
    </>
  );
}

export function Tests({ showChat }: { showChat: () => void }) {
  const words = useWords();
  const online = useEditorState(({ workspace }) => workspace !== undefined);
  return (
    <Stack>
      <Text size="xs" c="dimmed">
        {words.testsHelp}
      </Text>
      {online ? (
        <SavedTests showChat={showChat} />
      ) : (
        <NewTest
          action={words.downloadTest}
          keep={(id, test) => download(`${id}.json`, prettyJson(test))}
        />
      )}
    </Stack>
  );
}
