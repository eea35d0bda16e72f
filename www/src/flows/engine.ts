/** The editor's calls to the engine. Importing this loads it. */
import { CauceError, check, explore, init, render, simulate, worstCase } from "cauce";
import { currentLanguage, type Language } from "../i18n";
import { parseJson } from "../json";
import { useCommonWords } from "../ui/words";
import type { FlowFile, Problem, Scenario, Simulation } from "./model/types";
import { subflowsOf } from "./simulator/scenario";
import type { Workspace } from "./workspace";

await init();

/** More would keep the page busy for seconds. */
const MOST_EXPLORED_STEPS = 50_000;

/** The engine's refusals are results to show. Anything else is a fault. */
function attempt<Result>(work: () => Result): Result | CauceError {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CauceError)) throw error;
    return currentLanguage() === "es" ? Object.assign(error, error.es) : error;
  }
}

const logicOf = (flow: FlowFile) => ({ ...flow, layout: undefined });

/** A flow's file, or an error that says where it is wrong. */
export function readFlow(file: string): FlowFile {
  const text = file.replace(/^\ufeff/, "");
  const refusal = attempt(() => check(text));
  if (!(refusal instanceof Error)) return parseJson(text) as FlowFile;
  const { line, column, message, help } = refusal;
  const place = line && column ? useCommonWords.current().place(line, column) : "";
  throw new Error(`${message}${place}${help ? `: ${help}` : ""}`);
}

export function checkFlow(
  flow: FlowFile,
  workspace: Workspace | undefined,
  language: Language,
): Problem[] {
  const result = attempt(() => check(logicOf(flow), { catalog: workspace?.catalog, language }));
  return result instanceof Error
    ? [{ severity: "error", message: result.message, help: result.help }]
    : result.problems;
}

/** The example of a warning that the check of each keystroke had no time for. */
export function exampleOf(
  flow: FlowFile,
  workspace: Workspace | undefined,
  { code, node, name }: Problem,
) {
  const flows = subflowsOf(flow, workspace).map(logicOf);
  const options = {
    flows,
    catalog: workspace?.catalog,
    language: currentLanguage(),
    examplesAt: node ?? undefined,
  };
  const { problems } = check(logicOf(flow), options);
  return problems.find((it) => it.code === code && it.node === node && it.name === name)?.example;
}

export function simulateFlow(
  flow: FlowFile,
  scenario: Scenario,
  workspace?: Workspace,
): Simulation | Error {
  const flows = subflowsOf(flow, workspace).map(logicOf);
  return attempt(() => simulate(logicOf(flow), scenario, { flows, catalog: workspace?.catalog }));
}

/** `base` gives every scenario its locale and time zone. */
export function exploreFlow(
  flow: FlowFile,
  base: Scenario,
  workspace: Workspace | undefined,
  language: Language,
) {
  const flows = subflowsOf(flow, workspace).map(logicOf);
  return attempt(() =>
    explore(logicOf(flow), {
      flows,
      catalog: workspace?.catalog,
      base,
      language,
      mostSteps: MOST_EXPLORED_STEPS,
    }),
  );
}

export const worstCaseOf = (flow: FlowFile, workspace?: Workspace) =>
  attempt(() => worstCase(logicOf(flow), subflowsOf(flow, workspace).map(logicOf)));

export function renderTemplate(
  template: string,
  data: Record<string, unknown>,
  { locale, timeZone, now }: Scenario,
) {
  return attempt(() =>
    render(template, data, {
      locale,
      timeZone,
      now: now ?? new Date().toISOString(),
    }),
  );
}
