/** Finding and renaming the mentions of a variable. One that is missed shows up as a problem. */
import { isList, isRecord } from "../../json";
import { renameKey } from "../../records";
import type { FlowFile, FlowNode } from "./types";

type Rename = (name: string) => string;

/** What comes before a colon is a scheme, as in `https:`. */
const NAME = String.raw`([\p{L}\p{N}_-]+)(?![\p{L}\p{N}_:-])`;
const IN_MARKER = String.raw`(\{\{\s*|\|\s*(?:plus|minus|times)\s*:\s*)`;
const IN_TEMPLATE = new RegExp(IN_MARKER + NAME, "gu");
const IN_EXPRESSION = new RegExp(String.raw`(^\s*|${IN_MARKER.slice(1)}${NAME}`, "gu");

/** Fields that hold names or paths, bare. Any other text mentions a variable only in a marker. */
const BARE = new Set(
  "variable variables saveAs saveStatusAs require attach remember clear files var from".split(" "),
);
/** Fields whose keys are the user's own, so that one called `from` means nothing. */
const FREE = new Set(["params", "inputs", "outputs", "values", "value", "default"]);

function rewrite(value: unknown, rename: Rename, place: "fields" | "bare" | "free"): unknown {
  if (typeof value === "string") {
    const mention = place === "bare" ? IN_EXPRESSION : IN_TEMPLATE;
    return value.replace(mention, (_, before: string, name: string) => before + rename(name));
  }
  if (isList(value)) return value.map((item) => rewrite(item, rename, place));
  if (!isRecord(value)) return value;
  const placeOf = (key: string) =>
    place === "free" || FREE.has(key) ? "free" : BARE.has(key) ? "bare" : "fields";
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, rewrite(item, rename, placeOf(key))]),
  );
}

const renameKeys = <Value>(record: Record<string, Value> | undefined, rename: Rename) =>
  record &&
  Object.fromEntries(Object.entries(record).map(([name, value]) => [rename(name), value]));

/** A subflow's `outputs` may be a list of the names that both flows use. */
export const outputPaths = (outputs: string[] | Record<string, string> = {}) =>
  Array.isArray(outputs) ? Object.fromEntries(outputs.map((name) => [name, name])) : outputs;

function renameIn(node: FlowNode, rename: Rename): FlowNode {
  if (node.type === "subflow") {
    // What `outputs` reads are the other flow's variables.
    const inputs = rewrite(node.inputs, rename, "free") as typeof node.inputs;
    return {
      ...node,
      inputs,
      outputs: renameKeys(node.outputs && outputPaths(node.outputs), rename),
    };
  }
  const renamed = rewrite(node, rename, "fields") as FlowNode;
  return renamed.type === "set"
    ? { ...renamed, values: renameKeys(renamed.values, rename) }
    : renamed;
}

export function variablesUsedBy(node: FlowNode): string[] {
  const names: string[] = [];
  renameIn(node, (name) => {
    names.push(name);
    return name;
  });
  return names;
}

export function renameVariable(flow: FlowFile, from: string, to: string): FlowFile {
  const rename: Rename = (name) => (name === from ? to : name);
  const nodes = Object.entries(flow.nodes).map(
    ([id, node]) => [id, renameIn(node, rename)] as const,
  );
  return {
    ...flow,
    variables: renameKey(flow.variables ?? {}, from, to),
    nodes: Object.fromEntries(nodes),
  };
}

/** The variables that a node fills. */
export function variablesFilledBy(node: FlowNode): string[] {
  switch (node.type) {
    case "collect":
      return node.variable ? [node.variable] : [];
    case "extract":
      return node.variables ?? [];
    case "action":
      return [node.saveStatusAs, node.saveAs].flatMap((name) => (name ? [name] : []));
    case "set":
      return Object.keys(node.values ?? {});
    case "subflow":
      return Object.keys(outputPaths(node.outputs));
    default:
      return [];
  }
}

/** What someone types, as a name: "número de socio" gives "número_de_socio". */
export const asName = (text: string) => text.trim().replace(/[^\p{L}\p{N}_-]+/gu, "_");

/** The same, clear of the names that every expression already has. */
export const asVariableName = (text: string) =>
  asName(text).replace(/^(item|now|today|open)$/, "$1_");
