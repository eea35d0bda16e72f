import { Text } from "@mantine/core";
import { Values } from "../../ui/Values";
import type { SimulatedTurn } from "../model/types";
import { NodeIcon } from "../NodeIcon";
import classes from "./Simulator.module.css";
import { useWords } from "./words";

const NODES = {
  ended: "end",
  abandoned: "end",
  escalated: "escalate",
  delegated: "delegate",
} as const;

/** How a run finished. */
export function Outcome({ turn: { status, reason, skill, attached } }: { turn: SimulatedTurn }) {
  const words = useWords();
  if (status === "waiting") return null;
  return (
    <div className={classes.outcome} role="status">
      <NodeIcon type={NODES[status]} />
      <div>
        <b>{words.statuses[status]}</b>
        <Text className="code" inherit>
          {reason ?? skill}
        </Text>
        {attached && <Values values={attached} />}
      </div>
    </div>
  );
}
