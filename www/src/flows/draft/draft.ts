/** An open flow's relation to the server's draft: what is unsaved, and what others saved meanwhile. */
import { createStore } from "zustand";
import { api, hasStatus } from "../../api/client";
import { prettyJson, sameJson } from "../../json";
import { notify } from "../../ui/notify";
import { readFlow } from "../engine";
import { kept } from "../kept";
import { withLayout } from "../model/layout";
import type { FlowFile, Scenario } from "../model/types";
import { firstScenario } from "../simulator/scenario";
import { createEditor } from "../store";
import type { Workspace } from "../workspace";
import { useWords } from "./words";

export interface Revision {
  flow: FlowFile;
  /** Null once the server no longer has the flow. */
  etag: string | null;
}

interface DraftState {
  /** The revision that the edits were made on. */
  base: Revision;
  unsaved: boolean;
  /** A later one by someone else, which the user has yet to deal with. */
  theirs?: Revision;
}

export async function loadRevision(id: string): Promise<Revision> {
  const { text, etag } = await api.read("/v1/flows/{flow}", { flow: id });
  return { flow: withLayout(readFlow(text)), etag };
}

interface Opening {
  saved: Revision;
  workspace: Workspace;
  readOnly: boolean;
  /** Tells apart the workspaces and people that share this browser. */
  owner: string;
}

export function openDraft({ saved, workspace, readOnly, owner }: Opening) {
  const { id } = saved.flow;
  const keptWork = kept<{ base: Revision; flow: FlowFile }>("unsaved", owner, id);
  const keptScenario = kept<Scenario>("scenario", owner, id);
  const work = readOnly ? undefined : keptWork.read();
  const recovered = work && !sameJson(work.flow, saved.flow) ? work : undefined;
  if (work && !recovered) keptWork.forget();

  const editor = createEditor({
    flow: recovered?.flow ?? saved.flow,
    scenario: keptScenario.read() ?? firstScenario(workspace, id),
    workspace,
    readOnly,
  });
  const store = createStore<DraftState>()(() => ({
    base: recovered?.base ?? saved,
    unsaved: recovered !== undefined,
    theirs: recovered && recovered.base.etag !== saved.etag ? saved : undefined,
  }));

  function account(base = store.getState().base) {
    const { flow } = editor.state();
    const unsaved = base.etag === null || !sameJson(flow, base.flow);
    if (unsaved) keptWork.write({ base, flow });
    else if (store.getState().unsaved) keptWork.forget();
    store.setState({ base, unsaved });
  }

  editor.store.subscribe((state, before) => {
    if (state.flow !== before.flow) account();
    if (state.scenario !== before.scenario) keptScenario.write(state.scenario);
  });

  /** Goes on from their revision, with `flow` on the canvas. Undoing past it would erase their work. */
  function rebase(theirs: Revision, flow: FlowFile) {
    store.setState({ theirs: undefined });
    editor.update({ flow: withLayout(flow), past: [], future: [] });
    account(theirs);
  }

  async function lookForChanges() {
    const { base } = store.getState();
    const latest = await loadRevision(id).catch((error: unknown) => {
      if (hasStatus(error, 404)) return { flow: base.flow, etag: null };
      throw error;
    });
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
