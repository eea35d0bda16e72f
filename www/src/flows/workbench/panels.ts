import { type LucideIcon, Play, Route } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { useWords as useInsightWords } from "../insight/words";
import { Simulator } from "../simulator/Simulator";
import { useWords as useSimulatorWords } from "../simulator/words";

export interface Panel {
  id: string;
  icon: LucideIcon;
  useLabel: () => string;
  /** Drawn under the panel's heading, usually as a `SideBody`. It may be `lazy`. */
  component: ComponentType;
  /** Left out of the playground. */
  needsServer?: boolean;
}

/** What the header's buttons open beside the canvas, one at a time. */
export const panels: Panel[] = [
  {
    id: "simulator",
    icon: Play,
    useLabel: () => useSimulatorWords().simulate,
    component: Simulator,
  },
  {
    id: "insight",
    icon: Route,
    useLabel: () => useInsightWords().analyze,
    component: lazy(() => import("../insight/Insight")),
  },
];
