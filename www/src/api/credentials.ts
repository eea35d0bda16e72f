import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

interface Credentials {
  /** An API key, for someone with no account. A person's session is a cookie that scripts cannot read. */
  key?: string;
  workspace?: string;
}

/** Kept per tab, so a key is gone when the tab closes and two tabs can show two workspaces. */
export const useCredentials = create<Credentials>()(
  persist(() => ({}), {
    name: "cauce.credentials",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function credentialHeaders(): Record<string, string> {
  const { key, workspace } = useCredentials.getState();
  return key ? { authorization: `Bearer ${key}` } : { "cauce-workspace": workspace ?? "" };
}
