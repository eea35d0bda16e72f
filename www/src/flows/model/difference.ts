import { changedKeys, own } from "../../records";
import type { FlowFile } from "./types";

export interface Change {
  part: "settings" | "variables" | "nodes";
  name: string;
  before: unknown;
  after: unknown;
}

type Entries = Record<string, unknown> | undefined;

const settingsOf = (flow: FlowFile): Entries => ({
  ...flow,
  variables: undefined,
  nodes: undefined,
  layout: undefined,
});

/** What differs in meaning between two revisions. Where nodes are drawn does not count. */
export function difference(before: FlowFile, after: FlowFile): Change[] {
  const changes = (part: Change["part"], left: Entries, right: Entries) =>
    changedKeys(left, right).map((name) => ({
      part,
      name,
      before: own(left, name),
      after: own(right, name),
    }));
  return [
    ...changes("settings", settingsOf(before), settingsOf(after)),
    ...changes("variables", before.variables, after.variables),
    ...changes("nodes", before.nodes, after.nodes),
  ];
}

/** What we both changed, in different ways: from their value to mine. */
export function clashes(base: FlowFile, mine: FlowFile, theirs: FlowFile): Change[] {
  const keyOf = ({ part, name }: Change) => `${part} ${name}`;
  const changedIn = (flow: FlowFile) => new Set(difference(base, flow).map(keyOf));
  const both = [changedIn(mine), changedIn(theirs)];
  return difference(theirs, mine).filter((change) => both.every((keys) => keys.has(keyOf(change))));
}

/** Their revision with my changes on top. Where we clash, mine wins. */
export function combine(base: FlowFile, mine: FlowFile, theirs: FlowFile): FlowFile {
  function merge(pick: (flow: FlowFile) => Entries) {
    const changes = changedKeys(pick(base), pick(mine)).map(
      (key) => [key, own(pick(mine), key)] as const,
    );
    const merged = Object.entries({ ...pick(theirs), ...Object.fromEntries(changes) });
    return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
  }
  return {
    ...merge(settingsOf),
    variables: merge((flow) => flow.variables),
    nodes: merge((flow) => flow.nodes),
    layout: merge((flow) => flow.layout),
  } as FlowFile;
}
