import { useSession } from "../../session/session";

import { kept } from "../../ui/kept";
import type { FlowFile, Scenario } from "../model/types";

export interface Revision {
  flow: FlowFile;
  /** Null once the server no longer has the flow. */
  etag: string | null;
}

/** What the browser keeps of a flow, apart for each workspace and person that shares it. */
export function useKept(flow: string) {
  const { workspace, person } = useSession();
  const name = [workspace.id, person?.id ?? "key", flow];
  return {
    work: kept<{ base: Revision; flow: FlowFile }>(["unsaved", ...name]),
    scenario: kept<Scenario>(["scenario", ...name]),
  };
}

export type Kept = ReturnType<typeof useKept>;
