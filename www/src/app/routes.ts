import {
  Bot,
  Library,
  type LucideIcon,
  MessagesSquare,
  Phone,
  Settings,
  Workflow,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Ability } from "../session/session";
import type { useWords } from "./words";

interface Section {
  /** Its key in the words, and its address: `/flows`. */
  id: keyof ReturnType<typeof useWords>["sections"];
  icon: LucideIcon;
  needs?: Ability;
}

/** The sidebar. The first section that the user may see is the home page. */
export const sections: Section[] = [
  { id: "flows", icon: Workflow, needs: "read" },
  { id: "agents", icon: Bot, needs: "read" },
  { id: "conversations", icon: MessagesSquare, needs: "conversations" },
  { id: "calls", icon: Phone, needs: "conversations" },
  { id: "resources", icon: Library, needs: "read" },
  { id: "settings", icon: Settings, needs: "read" },
];

interface Screen {
  path: string;
  component: ComponentType;
  /** In a narrower window than this, the sidebar folds to its icons. */
  roomy?: number;
}

export const screens: Screen[] = [
  { path: "/flows", component: lazy(() => import("../flows/list/FlowsPage")) },
  { path: "/flows/:flow", component: lazy(() => import("../flows/draft/DraftPage")), roomy: 2200 },
  {
    path: "/flows/:flow/versions/:version/:path?",
    component: lazy(() => import("../flows/history/VersionPage")),
    roomy: 2200,
  },
  { path: "/agents", component: lazy(() => import("../agents/AgentsPage")) },
  { path: "/agents/:agent/chat", component: lazy(() => import("../agents/TestChat")) },
  { path: "/agents/:agent/:tab?", component: lazy(() => import("../agents/AgentPage")) },
  {
    path: "/conversations/:conversation?",
    component: lazy(() => import("../inbox/InboxPage")),
    roomy: 1600,
  },
  { path: "/resources/:tab?", component: lazy(() => import("../resources/ResourcesPage")) },
  { path: "/settings/:tab?", component: lazy(() => import("../settings/SettingsPage")) },
  { path: "/calls", component: lazy(() => import("../voice/calls/CallsPage")) },
  { path: "/calls/:call", component: lazy(() => import("../voice/calls/CallPage")) },
];
