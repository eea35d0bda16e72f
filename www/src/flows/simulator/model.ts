/** Simulating with an agent's model, which is reached through the server, since that holds its key. */
import { api, type Schemas } from "../../api/client";
import type { ScenarioTurn } from "../model/types";
import type { EditorState } from "../store";
import { completeScenario } from "./scenario";

export type ModelWork = Schemas["ModelWork"];
export type Reading = NonNullable<ScenarioTurn["reading"]>;

/**
 * Has the model read the turns that are new, and word their replies. The readings stay in the turns, so
 * that later edits simulate in the page and a saved test needs no model.
 */
export async function readWithModel(state: EditorState, asked: ScenarioTurn[]) {
  const scenario = { ...completeScenario(state), turns: asked };
  const { readings, model } = await api.post("/v1/simulate", {
    body: { file: state.flow, scenario, agent: state.reader },
  });
  const modelWork = new Map(state.modelWork);
  const turns = asked.map((turn, index): ScenarioTurn => {
    const [reading, work] = [readings?.[index], model?.[index]];
    if (!reading || !work) return turn;
    modelWork.set(reading, work);
    return { ...turn, reading };
  });
  return { turns, modelWork };
}

/** A message in the model's words, unless its template has changed since. */
export function asWorded(text: string, work: ModelWork | undefined) {
  // The answer to a question on the side may come before it.
  const worded = work?.worded.find(({ template }) => `\n${text}`.endsWith(`\n${template}`));
  return worded && text.slice(0, text.length - worded.template.length) + worded.text;
}
