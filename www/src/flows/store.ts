import { produce } from "immer";
import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { currentLanguage, type Language } from "../i18n";
import { own } from "../records";
import { checkFlow, simulateFlow } from "./engine";
import { lanesOf, sameLanes } from "./model/lanes";
import { withLayout } from "./model/layout";
import type { FlowFile, Problem, Scenario, Simulation, Step } from "./model/types";
import type { ModelWork, Reading } from "./simulator/model";
import { completeScenario } from "./simulator/scenario";
import { type Trail, trailOf } from "./simulator/trail";
import type { Workspace } from "./workspace";

/** A field to bring into view: of a node, or of the flow itself. */
export type Place = Pick<Problem, "node" | "field">;

interface Mark {
  label?: string;
  alert?: boolean;
  /** From 0 to 1: how much thicker an edge is drawn. */
  weight?: number;
}

/** What a panel draws over the canvas. Outputs are keyed `node:output`, as a step names them. */
export interface Overlay {
  nodes?: Map<string, Mark>;
  outputs?: Map<string, Mark>;
}

interface Inputs {
  flow: FlowFile;
  past: FlowFile[];
  future: FlowFile[];
  readOnly: boolean;
  language: Language;
  /** Absent in the playground. */
  workspace?: Workspace;
  selected: string[];
  tab: "flow" | "variables";
  /** The variable whose form is unfolded. */
  variable?: string;
  place?: Place;
  /** The id of the panel that is open beside the canvas. */
  panel?: string;
  overlay?: Overlay;
  /** Goes up each time the canvas should show the whole flow. */
  overviews: number;
  scenario: Scenario;
  /** The agent whose model reads simulated messages; the built-in reader when absent. */
  reader?: string;
  /** What that model did for the turns that it read, by their reading. */
  modelWork?: Map<Reading, ModelWork>;
  /** The turn that the canvas shows; the last one when absent. */
  shownTurn?: number;
  /** The steps of a real conversation, shown when nothing is being simulated. */
  traced?: Step[];
}

/** What follows from the inputs. */
interface Findings {
  problems: Problem[];
  /** Of each node's gravest problem. */
  severities: Map<Problem["node"], Problem["severity"]>;
  lanes: Map<string, number>;
  simulation?: Simulation | Error;
  trail?: Trail;
}

export type EditorState = Inputs & Findings;

const UNDO_STEPS = 200;
const TYPING_PAUSE_MS = 1000;

const sameLogic = (left: FlowFile, right: FlowFile) =>
  (Object.keys({ ...left, ...right }) as (keyof FlowFile)[]).every(
    (key) => key === "layout" || left[key] === right[key],
  );

/** Asks the engine again only for what a change affects: moving or selecting a node asks nothing. */
function withFindings(inputs: Inputs, before?: EditorState): EditorState {
  const { flow, workspace, language, panel, shownTurn, traced } = inputs;
  const kept = (...keys: (keyof Inputs)[]) =>
    before && sameLogic(before.flow, flow) && keys.every((key) => before[key] === inputs[key])
      ? before
      : undefined;

  const problems = kept("workspace", "language")?.problems ?? checkFlow(flow, workspace, language);
  const simulation =
    panel === "simulator"
      ? (kept("workspace", "scenario")?.simulation ??
        simulateFlow(flow, completeScenario(inputs), workspace))
      : undefined;
  const turns =
    simulation instanceof Error ? [] : (simulation?.turns ?? (traced && [{ steps: traced }]));
  const trail =
    kept("workspace", "scenario", "panel", "shownTurn", "traced")?.trail ??
    trailOf(flow, turns ?? [], shownTurn);
  // Errors are listed first, so they are the ones that stay.
  const severities = new Map(problems.toReversed().map(({ node, severity }) => [node, severity]));
  const lanes = before && sameLanes(before.flow, flow) ? before.lanes : lanesOf(flow);
  return { ...inputs, problems, severities, lanes, simulation, trail };
}

type Start = Pick<Inputs, "flow" | "scenario"> & Partial<Inputs>;

/** The state of one open flow, and the only ways to change it. */
export function createEditor(start: Start) {
  const store = createStore<EditorState>()(() =>
    withFindings({
      past: [],
      future: [],
      selected: [],
      tab: "flow",
      overviews: 0,
      readOnly: false,
      language: currentLanguage(),
      ...start,
      flow: withLayout(start.flow),
    }),
  );
  let lastEdit: { burst?: string; at: number } = { at: 0 };

  function update(changes: Partial<Inputs>) {
    store.setState((before) => {
      const next = { ...before, ...changes };
      const remaining = next.selected.filter((id) => own(next.flow.nodes, id));
      return withFindings(
        remaining.length < next.selected.length ? { ...next, selected: remaining } : next,
        before,
      );
    });
  }

  /** One step of undo. Edits in quick succession with the same `burst` share a step. */
  function replace(
    next: FlowFile,
    { burst, selected }: { burst?: string; selected?: string[] } = {},
  ) {
    const { flow, past, readOnly } = store.getState();
    if (readOnly || next === flow) return;
    const continues =
      burst !== undefined && burst === lastEdit.burst && Date.now() - lastEdit.at < TYPING_PAUSE_MS;
    lastEdit = { burst, at: Date.now() };
    update({
      flow: withLayout(next),
      past: continues ? past : [...past, flow].slice(-UNDO_STEPS),
      future: [],
      ...(selected && { selected }),
    });
  }

  function edit(change: (draft: FlowFile) => unknown, options?: Parameters<typeof replace>[1]) {
    replace(
      produce(store.getState().flow, (draft) => void change(draft)),
      options,
    );
  }

  function travel(from: "past" | "future", to: "past" | "future") {
    const state = store.getState();
    const flow = state[from].at(-1);
    lastEdit = { at: 0 };
    if (flow) update({ flow, [from]: state[from].slice(0, -1), [to]: [...state[to], state.flow] });
  }

  return {
    store,
    state: store.getState,
    update,
    replace,
    edit,
    /** Replaces the flow with one that is drawn elsewhere, and brings it into view. */
    open(flow: FlowFile) {
      replace(flow, { selected: [] });
      update({ overviews: store.getState().overviews + 1 });
    },
    undo: () => travel("past", "future"),
    redo: () => travel("future", "past"),
    select: (selected: string[]) => update({ selected, place: undefined }),
    goTo({ node, field }: Place) {
      const [first, variable] = field?.split(".") ?? [];
      const tab = first === "variables" ? first : "flow";
      update({
        place: { node, field },
        ...(node ? { selected: [node] } : { selected: [], tab, variable, panel: undefined }),
      });
    },
    simulate: (scenario: Scenario) =>
      update({ scenario, panel: "simulator", selected: [], shownTurn: undefined }),
    changeScenario(changes: Partial<Scenario>) {
      update({ scenario: { ...store.getState().scenario, ...changes }, shownTurn: undefined });
    },
  };
}

export type Editor = ReturnType<typeof createEditor>;

export const EditorContext = createContext<Editor | null>(null);

export function useEditor() {
  const editor = use(EditorContext);
  if (!editor) throw new Error("useEditor needs an open flow");
  return editor;
}

export const useEditorState = <Slice>(select: (state: EditorState) => Slice) =>
  useStore(useEditor().store, select);
