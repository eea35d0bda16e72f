/** Generated conversations, and playing the one that takes an output. */
import type { Exploration } from "cauce";
import { notifyFailure } from "../../ui/notify";
import { sentence } from "../../ui/sentence";
import { exploreFlow } from "../engine";
import type { FlowFile, Scenario } from "../model/types";
import type { Editor, EditorState } from "../store";

const explored = new WeakMap<FlowFile, { inputs: unknown[]; result: Exploration | Error }>();
const played = new WeakSet<Scenario>();

/** Worked out once for each state of the flow. */
export function explorationOf({ flow, workspace, language, scenario }: EditorState) {
  const { locale, timeZone } = scenario;
  const inputs = [workspace, language, locale, timeZone];
  const known = explored.get(flow);
  if (known?.inputs.every((input, at) => input === inputs[at])) return known.result;
  const result = exploreFlow(flow, { locale, timeZone, turns: [] }, workspace, language);
  explored.set(flow, { inputs, result });
  return result;
}

/** Opens a scenario in the simulator, as a conversation to go on with rather than a test. */
export function play(editor: Editor, scenario: Scenario, turns = scenario.turns.length) {
  const talk = {
    ...scenario,
    name: undefined,
    expect: undefined,
    turns: scenario.turns.slice(0, turns).map((turn) => ({ ...turn, expect: undefined })),
  };
  played.add(talk);
  editor.simulate(talk);
}

/** The shortest conversation that takes an output, or else why there is none. */
export function playOutput(editor: Editor, node: string, output: string) {
  const exploration = explorationOf(editor.state());
  if (exploration instanceof Error) return notifyFailure(exploration);
  const [shortest] = exploration.scenarios
    .map((scenario) => ({
      scenario,
      turn: scenario.turns.findIndex(({ expect }) => expect?.path?.includes(`${node}:${output}`)),
    }))
    .filter(({ turn }) => turn >= 0)
    .sort((left, right) => left.turn - right.turn);
  if (shortest) return play(editor, shortest.scenario, shortest.turn + 1);
  const reason = exploration.unreached.find((it) => it.node === node && it.output === output);
  notifyFailure(new Error(sentence(reason?.message ?? "")), `${node}: ${output}`);
}

/** Whether a click on an edge can play it without losing a conversation that the user typed. */
export const playsOnClick = ({ panel, scenario }: EditorState) =>
  panel === "insight" ||
  (panel === "simulator" && (played.has(scenario) || scenario.turns.length === 0));
