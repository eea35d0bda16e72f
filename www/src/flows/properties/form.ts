import type { FlowNode, NodeType } from "../model/types";

export type NodeOf<Type extends NodeType> = Extract<FlowNode, { type: Type }>;

/** Gives the props that tie an input to one field of a node, a variable or the flow. */
export type Bind<Owner> = <Key extends keyof Owner & string>(
  key: Key,
) => { field: string; value: Owner[Key]; onChange: (value: Owner[Key]) => void };

export interface FormProps<Type extends NodeType> {
  node: NodeOf<Type>;
  bind: Bind<NodeOf<Type>>;
}

export function binder<Owner extends object>(
  owner: Owner,
  save: (changes: object, field: string) => void,
  prefix = "",
): Bind<Owner> {
  return (key) => ({
    field: prefix + key,
    value: owner[key],
    onChange: (value) => save({ [key]: value }, prefix + key),
  });
}
