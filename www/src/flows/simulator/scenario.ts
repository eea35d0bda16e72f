import { currentLanguage } from "../../i18n";
import { own } from "../../records";
import { usualLocale } from "../../ui/locales";
import type { FlowFile, Locale, Mock, Scenario, SimulatedTurn, Simulation } from "../model/types";
import type { Workspace } from "../workspace";

type Agent = Workspace["agents"][number];

const HANDOFF_SILENCE_MINUTES = 10;

export const settingsOf = ({ locale, timeZone }: Agent) => ({ locale: locale as Locale, timeZone });

/** An empty conversation, in the locale of an agent that uses the flow, else of any, else the user's. */
export function firstScenario(workspace?: Workspace, flow = ""): Scenario {
  const agent = workspace?.agents.find(({ flows }) => flows.includes(flow)) ?? workspace?.agents[0];
  const browser = {
    locale: usualLocale(currentLanguage()),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  return { ...(agent ? settingsOf(agent) : browser), turns: [] };
}

/** The published flows that a flow runs, by itself or through them. */
export function subflowsOf(flow: FlowFile, workspace?: Workspace): FlowFile[] {
  const flows = new Set([flow]);
  for (const { nodes } of flows) {
    for (const node of Object.values(nodes)) {
      const inner = node.type === "subflow" && own(workspace?.flows, node.flow);
      if (inner) flows.add(inner);
    }
  }
  return [...flows].slice(1);
}

export function toolsOf(flow: FlowFile, workspace?: Workspace): string[] {
  const nodes = [flow, ...subflowsOf(flow, workspace)].flatMap(({ nodes }) => Object.values(nodes));
  return [
    ...new Set(nodes.flatMap((node) => (node.type === "action" && node.tool ? [node.tool] : []))),
  ];
}

/** What a tool answers until the user says otherwise. */
export const sampleMock = (tool: string, workspace?: Workspace): Mock => ({
  status: 200,
  body: own(workspace?.catalog.tools, tool)?.sample ?? undefined,
});

interface Surroundings {
  flow: FlowFile;
  scenario: Scenario;
  workspace?: Workspace;
}

/** The scenario with what the user left unsaid: the present time, and each tool's sample. */
export function completeScenario({ flow, scenario, workspace }: Surroundings) {
  const mocks = toolsOf(flow, workspace).map(
    (tool) => [tool, own(scenario.mocks, tool) ?? [sampleMock(tool, workspace)]] as const,
  );
  return {
    ...scenario,
    now: scenario.now ?? new Date().toISOString(),
    mocks: Object.fromEntries(mocks),
  };
}

/** How long a silence moves the run on from where it waits, if any does. */
export function silenceAfter(flow: FlowFile, { steps }: SimulatedTurn): number | undefined {
  const node = own(flow.nodes, steps.at(-1)?.node);
  if (node?.type !== "collect" && node?.type !== "reply") return undefined;
  const handsOff = node.type === "reply" && own(flow.nodes, node.next)?.type === "escalate";
  return node.timeoutMinutes ?? (handsOff ? HANDOFF_SILENCE_MINUTES : undefined);
}

/** A scenario that expects what this simulation gave. */
export function asTest(scenario: Scenario, simulation: Simulation): Scenario {
  const turns = simulation.turns.map(
    ({ status, reason, skill, attached, calls, messages, steps }, index) => ({
      ...scenario.turns[index],
      expect: {
        status,
        reason,
        skill,
        attached,
        calls,
        messages: messages.map(({ text }) => text),
        path: steps.map(({ node, output }) => (output ? `${node}:${output}` : node)),
      },
    }),
  );
  const { variables, memory } = scenario.expect ?? {};
  const expect = scenario.expect && {
    variables: variables && simulation.variables,
    memory: memory && simulation.memory,
  };
  return { ...scenario, turns, expect };
}
