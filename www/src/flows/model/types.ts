/** The engine's types, which are generated from its own, by the names that the editor uses. */
import type { Condition, FlowNode, FlowProblem } from "cauce";

export type {
  Catalog,
  Condition,
  Flow as FlowFile,
  FlowNode,
  Locale,
  Mock,
  Scenario,
  ScenarioFailure,
  ScenarioTurn,
  SimulatedTurn,
  Simulation,
  Step,
  Variable,
  VariableType,
} from "cauce";

export type NodeType = FlowNode["type"];
export type Operator = NonNullable<Condition["op"]>;
/** A file that cannot be read at all is a problem too, though it has no code or place. */
export type Problem = Partial<FlowProblem> & Pick<FlowProblem, "severity" | "message">;
