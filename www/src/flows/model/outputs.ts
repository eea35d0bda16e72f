import type { FlowNode, NodeType } from "./types";

const NAMED = {
  start: ["next"],
  collect: ["obtained", "missing"],
  extract: ["next"],
  action: ["ok", "error"],
  condition: ["default"],
  reply: ["next"],
  set: ["next"],
  subflow: ["next"],
  escalate: [],
  delegate: [],
  end: [],
} as const satisfies Record<NodeType, string[]>;

export type OutputName = (typeof NAMED)[NodeType][number] | "timeout";

export interface Output {
  /** Where the node holds it, as problems name it: `next`, `branches.0.next`. */
  field: string;
  /** As a step names it: the field, or a branch's id. */
  name: string;
  branch?: number;
  target?: string;
}

type Links = Partial<Record<OutputName, string | null>>;

/** The handles that a node shows, from left to right. */
export function outputsOf(node: FlowNode): Output[] {
  const branches = (node.type === "condition" ? (node.branches ?? []) : []).map(
    ({ id, next }, branch) => ({
      field: `branches.${branch}.next`,
      name: id,
      branch,
      target: next ?? undefined,
    }),
  );
  const timed =
    (node.type === "collect" || node.type === "reply") &&
    Boolean(node.timeoutMinutes ?? node.timeout);
  const names: OutputName[] = [...NAMED[node.type], ...(timed ? (["timeout"] as const) : [])];
  return [
    ...branches,
    ...names.map((name) => ({ field: name, name, target: (node as Links)[name] ?? undefined })),
  ];
}

/** Points one of a draft node's outputs at `target`, or at nothing. */
export function link(node: FlowNode, field: string, target: string | undefined) {
  const output = outputsOf(node).find((output) => output.field === field);
  if (!output) return;
  const branch = node.type === "condition" ? node.branches?.[output.branch ?? -1] : undefined;
  if (branch) branch.next = target;
  else (node as Links)[output.name as OutputName] = target;
}

/** Passes every connected output of a draft node through `change`. */
export function relink(node: FlowNode, change: (target: string) => string | undefined) {
  for (const { field, target } of outputsOf(node)) {
    if (target) link(node, field, change(target));
  }
}
