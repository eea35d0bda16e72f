/** Editing something stored, without undoing what others change meanwhile. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { queryClient } from "../api/queries";
import { changedKeys } from "../flows/model/difference";
import { parseJson, sameJson } from "../json";
import { useSession } from "../session/session";
import { notify } from "./notify";
import { useCommonWords } from "./words";

export interface Stored<Value> {
  key: string[];
  /** The tag is null for what does not exist yet. */
  read: () => Promise<{ value: Value; etag: string | null }>;
  write: (value: Value, etag: string | null) => Promise<unknown>;
}

export const parsed = <Value>({ text, etag }: { text: string; etag: string }) => ({
  value: parseJson(text.replace(/^\uFEFF/, "")) as Value,
  etag,
});

export const useStored = <Value>({ key, read }: Stored<Value>) =>
  useQuery({ queryKey: key, queryFn: read, select: ({ value }) => value });

type Fields = Record<string, unknown>;

/** Someone else gave these fields other values than I did. */
export class Clash extends Error {
  readonly fields: string[];

  constructor(fields: string[]) {
    super(fields.join(", "));
    this.fields = fields;
  }
}

const pick = (value: Fields, keys: string[]) =>
  Object.fromEntries(keys.map((key) => [key, value[key]]));

/** Edits outlive their screen, so a look at another page loses nothing. */
const useEdits = create<Record<string, { base: Fields; mine: Fields } | undefined>>(() => ({}));

addEventListener("beforeunload", (event) => {
  const edits = Object.values(useEdits.getState());
  if (edits.some((edit) => edit && !sameJson(edit.base, edit.mine))) event.preventDefault();
});

export function useDraft<Value extends object>(stored: Stored<Value>, onSaved?: () => void) {
  const { workspace, person } = useSession();
  const id = [workspace.id, person?.id, ...stored.key].join("/");
  const query = useStored(stored);
  const { base, mine = {} } = useEdits((edits) => edits[id]) ?? {};
  const changed = base ? changedKeys(base, mine) : [];
  const value = query.data && { ...query.data, ...pick(mine, changed) };
  const dirty = changed.length > 0;

  const saving = useMutation({
    /** `settled` are the clashes that the user has seen, and whose value wins in them. */
    async mutationFn(settled?: { fields: string[]; keep: "mine" | "theirs" }) {
      const latest = await stored.read();
      const theirs = latest.value as Fields;
      const differing = changedKeys(mine, theirs);
      const clashes = changedKeys(base, theirs).filter(
        (key) => changed.includes(key) && differing.includes(key),
      );
      if (clashes.some((key) => !settled?.fields.includes(key))) throw new Clash(clashes);
      const kept = changed.filter((key) => settled?.keep === "mine" || !clashes.includes(key));
      await stored.write({ ...latest.value, ...pick(mine, kept) }, latest.etag);
      await queryClient.invalidateQueries({ queryKey: stored.key });
      // What was typed while it was being saved is still an edit.
      useEdits.setState(({ [id]: now }) => ({
        [id]: now && now.mine !== mine ? { base: mine, mine: now.mine } : undefined,
      }));
    },
    onSuccess() {
      notify(useCommonWords.current().saved);
      onSaved?.();
    },
    meta: { inline: true },
  });

  /** Each field's base is what was on screen when the user first changed it. */
  function onChange(next: Value | undefined) {
    const edit = { base: { ...query.data, ...pick(base ?? {}, changed) }, mine: { ...next } };
    useEdits.setState({ [id]: edit });
  }

  function discard() {
    useEdits.setState({ [id]: undefined });
    saving.reset();
  }

  return { query, value, onChange, dirty, discard, saving };
}

export type Draft<Value extends object> = ReturnType<typeof useDraft<Value>>;
