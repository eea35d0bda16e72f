import type { Schemas } from "../api/client";
import { useSession } from "../session/session";

export type Role = Schemas["Role"];

/** The roles that the user may give and take away. */
export function useGrantable(): Role[] {
  const { workspace, can } = useSession();
  if (!can("admin")) return [];
  return ["viewer", "editor", "admin", ...(workspace.role === "owner" ? ["owner" as const] : [])];
}
