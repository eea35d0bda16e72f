import { api } from "../../api/client";
import type { ScenarioTurn } from "../model/types";
import type { EditorState } from "../store";
import { completeScenario } from "./scenario";

/**
 * Has the chosen agent's model read the turns, through the server, which holds its key. The readings
 * stay in the turns, so that later edits simulate in the page and a saved test needs no model.
 */
export async function readWithModel(
  state: EditorState,
  turns: ScenarioTurn[],
): Promise<ScenarioTurn[]> {
  const scenario = { ...completeScenario(state), turns };
  const { readings } = await api.post("/v1/simulate", {
    body: { file: state.flow, scenario, agent: state.reader },
  });
  return turns.map((turn, index) => ({
    ...turn,
    reading: readings?.[index] ?? undefined,
  }));
}
