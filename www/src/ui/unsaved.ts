/** What was typed and not yet sent. It outlives its screen and a reload. */
import { createStore, type StoreApi, useStore } from "zustand";
import { compactJson } from "../json";
import { useSession } from "../session/session";
import { kept } from "./kept";

/** A header, field or query parameter that is named like a credential and is not a marker. */
const CREDENTIAL = /(authorization|cookie|key|password|secret|token)(":"|=)(?!"|[^"&]*\{\{)/i;

export const holdsCredential = (value: unknown) => CREDENTIAL.test(compactJson([value]));

const withoutCredentials = <Value extends object>(value: Value) =>
  Object.fromEntries(Object.entries(value).filter(([, part]) => !holdsCredential(part))) as Value;

const stores = new Map<string, StoreApi<unknown>>();

interface Options<Value> {
  storage?: Storage;
  /** The part that may be written to the browser's storage. */
  keepable?: (value: Value) => Value | undefined;
}

function storeFor<Value extends object>(name: string[], options: Options<Value>) {
  const { storage, keepable = withoutCredentials } = options;
  const place = kept<Value>(name, storage);
  const store = createStore<Value | undefined>(place.read);
  store.subscribe((value) => {
    const part = value && keepable(value);
    if (part) place.write(part);
    else place.forget();
  });
  return store;
}

/** Like `useState`, apart for each workspace and person that shares the browser. */
export function useUnsaved<Value extends object>(name: string[], options: Options<Value> = {}) {
  const { workspace, person } = useSession();
  const id = ["form", workspace.id, person?.id ?? "key", ...name].join("/");
  if (!stores.has(id)) stores.set(id, storeFor([id], options));
  const store = stores.get(id) as StoreApi<Value | undefined>;
  const set = (next: Value | undefined | ((now?: Value) => Value | undefined)) =>
    store.setState(next, true);
  return [useStore(store), set] as const;
}

/** Which of a list's panels is open, so that a reload comes back to it. */
export const useOpenPanel = <Open extends object>(...name: string[]) =>
  useUnsaved<Open>(["panel", ...name], { storage: sessionStorage });
