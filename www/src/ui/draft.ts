/** Editing something stored, without undoing what others change meanwhile. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "../api/queries";
import { parseJson } from "../json";
import { changedKeys } from "../records";
import { notify } from "./notify";
import { holdsCredential, useUnsaved } from "./unsaved";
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

interface Edit {
  base: Fields;
  mine: Fields;
}

function keepable({ base, mine }: Edit) {
  const keys = changedKeys(base, mine).filter((key) => !holdsCredential([base[key], mine[key]]));
  return keys.length > 0 ? { base: pick(base, keys), mine: pick(mine, keys) } : undefined;
}

export function useDraft<Value extends object>(stored: Stored<Value>, onSaved?: () => void) {
  const query = useStored(stored);
  const [edit, setEdit] = useUnsaved<Edit>(stored.key, { keepable });
  const { base, mine = {} } = edit ?? {};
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
      setEdit((now) => (now && now.mine !== mine ? { base: mine, mine: now.mine } : undefined));
    },
    onSuccess() {
      notify(useCommonWords.current().saved);
      onSaved?.();
    },
    meta: { inline: true },
  });

  /** Each field's base is what was on screen when the user first changed it. */
  function onChange(next: Value | undefined) {
    setEdit({ base: { ...query.data, ...pick(base ?? {}, changed) }, mine: { ...next } });
  }

  function discard() {
    setEdit(undefined);
    saving.reset();
  }

  return { query, value, onChange, dirty, discard, saving };
}

export type Draft<Value extends object> = ReturnType<typeof useDraft<Value>>;
