import { ThemeIcon } from "@mantine/core";
import {
  BookOpenText,
  Equal,
  Flag,
  Headset,
  type LucideIcon,
  MessageCircleQuestionMark,
  MessageSquareText,
  Play,
  ScanText,
  Split,
  Workflow,
  Zap,
} from "lucide-react";
import type { NodeType } from "./model/types";

const LOOKS: Record<NodeType, [LucideIcon, color: string]> = {
  start: [Play, "green"],
  collect: [MessageCircleQuestionMark, "blue"],
  reply: [MessageSquareText, "cyan"],
  extract: [ScanText, "indigo"],
  action: [Zap, "violet"],
  condition: [Split, "yellow"],
  set: [Equal, "grape"],
  subflow: [Workflow, "teal"],
  escalate: [Headset, "orange"],
  delegate: [BookOpenText, "pink"],
  end: [Flag, "gray"],
};

export function NodeIcon({ type, size = 24 }: { type: NodeType; size?: number }) {
  const [Icon, color] = LOOKS[type];
  return (
    <ThemeIcon component="span" variant="light" color={color} size={size} radius={6}>
      <Icon style={{ width: "60%", height: "60%" }} />
    </ThemeIcon>
  );
}
