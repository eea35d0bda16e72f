/** What a flow may name, and the agents that may run it. */
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../api/client";
import type { FlowFile } from "./model/types";
import type { Editor } from "./store";

async function loadWorkspace() {
  const [catalog, agents, datasets] = await Promise.all([
    api.get("/v1/catalog"),
    api.all("/v1/agents"),
    api.all("/v1/datasets"),
  ]);
  return { ...catalog, flows: catalog.flows as Record<string, FlowFile>, agents, datasets };
}

export type Workspace = Awaited<ReturnType<typeof loadWorkspace>>;

export const useWorkspace = () =>
  useQuery({ queryKey: ["flow workspace"], queryFn: loadWorkspace });

/** Keeps an open editor's problems and choices in step with the workspace. */
export function useWorkspaceIn(editor: Editor, workspace: Workspace) {
  useEffect(() => editor.update({ workspace }), [editor, workspace]);
}
