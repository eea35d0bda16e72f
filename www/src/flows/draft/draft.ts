/** An open flow's relation to the server's draft: what is unsaved, and what others saved meanwhile. */
import { createStore } from "zustand";
import { api, hasStatus } from "../../api/client";
import { prettyJson, sameJson } from "../../json";
import { notify } from "../../ui/notify";
import { readFlow } from "../engine";
import { withLayout } from "../model/layout";
import type { FlowFile } from "../model/types";
import { firstScenario } from "../simulator/scenario";
import { createEditor } from "../store";
import type { Workspace } from "../workspace";
import type { Kept, Revision } from "./kept";
import { useWords } from "./words";

interface DraftState {
  /** The revision that the edits were made on. */
  base: Revision;
  unsaved: boolean;
  /** A later one by someone else, which the user has yet to deal with. */
  theirs?: Revision;
}

/** The server's draft. A revision already `known` spares reading it again, and stands for it if deleted. */
export async function loadRevision(id: string, known?: Revision): Promise<Revision> {
  try {
    const { text, etag } = await api.read("/v1/flows/{flow}", { flow: id });
    return etag === known?.etag ? known : { flow: withLayout(readFlow(text)), etag };
  } catch (error) {
    if (known && hasStatus(error, 404)) return { flow: known.flow, etag: null };
    throw error;
  }
}

interface Opening {
  saved: Revision;
  workspace: Workspace;
  readOnly: boolean;
  kept: Kept;
}

export function openDraft({ saved, workspace, readOnly, kept }: Opening) {
  const { id } = saved.flow;
  const work = readOnly ? undefined : kept.work.read();
  const recovered = work && !sameJson(work.flow, saved.flow) ? work : undefined;
  if (work && !recovered) kept.work.forget();

  const editor = createEditor({
    flow: recovered?.flow ?? saved.flow,
    scenario: kept.scenario.read() ?? firstScenario(workspace, id),
    workspace,
    readOnly,
  });
  const store = createStore<DraftState>()(() => ({
    base: recovered && saved.etag ? recovered.base : saved,
    unsaved: recovered !== undefined || saved.etag === null,
    theirs: recovered && saved.etag && recovered.base.etag !== saved.etag ? saved : undefined,
  }));

  function account(base = store.getState().base) {
    const { flow } = editor.state();
    const unsaved = base.etag === null || !sameJson(flow, base.flow);
    if (unsaved) kept.work.write({ base, flow });
    else if (store.getState().unsaved) kept.work.forget();
    store.setState({ base, unsaved });
  }

  editor.store.subscribe((state, before) => {
    if (state.flow !== before.flow) account();
    if (state.scenario !== before.scenario) kept.scenario.write(state.scenario);
  });

  /** Goes on from their revision, with `flow` on the canvas. Undoing past it would erase their work. */
  function rebase(theirs: Revision, flow: FlowFile) {
    store.setState({ theirs: undefined });
    editor.update({ flow: withLayout(flow), past: [], future: [] });
    account(theirs);
  }

  async function lookForChanges() {
    const { base } = store.getState();
    const latest = await loadRevision(id, base);
    const { unsaved, theirs } = store.getState();
    if (latest.etag === (theirs ?? base).etag) return;
    if (latest.etag === null || sameJson(latest.flow, editor.state().flow)) {
      rebase(latest, editor.state().flow);
    } else if (unsaved || theirs) {
      store.setState({ theirs: latest });
    } else {
      rebase(latest, latest.flow);
      notify(useWords.current().refreshed);
    }
  }

  /** Gives the draft's tag on the server, or nothing if someone else's change is in the way. */
  async function save(): Promise<string | undefined> {
    const { base, unsaved, theirs } = store.getState();
    const { flow } = editor.state();
    if (theirs) return undefined;
    if (!unsaved && base.etag) return base.etag;
    try {
      const etag = await api.write("/v1/flows/{flow}", {
        flow: id,
        content: prettyJson(flow),
        etag: base.etag,
      });
      account({ flow, etag });
      return etag;
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      await lookForChanges();
      return store.getState().base.etag === base.etag ? undefined : save();
    }
  }

  // One request at a time, so that the user's own save is never taken for someone else's.
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(task: () => Promise<Result>) =>
    (last = last.then(task, task)) as Promise<Result>;

  return {
    editor,
    store,
    recovered: recovered !== undefined,
    rebase,
    keep: () => account(),
    save: () => inTurn(save),
    lookForChanges: () => inTurn(lookForChanges),
    discard() {
      const { base, theirs } = store.getState();
      if (theirs) rebase(theirs, theirs.flow);
      else editor.replace(base.flow);
    },
  };
}

export type Draft = ReturnType<typeof openDraft>;
