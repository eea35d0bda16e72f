/** A flow's saved tests. A file holds one scenario, or a list of them that may be for several flows. */
import { api } from "../../api/client";
import { parseJson, prettyJson } from "../../json";
import { freeId } from "../../ui/ids";
import type { Scenario } from "../model/types";

export async function loadTests(flow: string) {
  const items = await api.all("/v1/tests", { query: { flow } });
  const files = items.map(async ({ id }) => {
    const { text, etag } = await api.read("/v1/tests/{test}", { test: id });
    const all = [parseJson(text)].flat() as Scenario[];
    return all.map((scenario, index) => ({
      id,
      etag,
      all,
      index,
      scenario,
      name: scenario.name || id,
    }));
  });
  return (await Promise.all(files)).flat().filter(({ scenario }) => scenario.flow === flow);
}

export type Test = Awaited<ReturnType<typeof loadTests>>[number];

export async function addTest(wanted: string, scenario: Scenario) {
  const test = freeId(
    wanted,
    (await api.all("/v1/tests")).map(({ id }) => id),
    "-",
  );
  await api.write("/v1/tests/{test}", { test, content: prettyJson(scenario), etag: null });
}

/** Replaces a test in its file or, given nothing, removes it. */
export async function replaceTest(
  { id: test, etag, all, index }: Test,
  ...replacement: Scenario[]
) {
  const scenarios = all.toSpliced(index, 1, ...replacement);
  if (scenarios.length === 0)
    return api.delete("/v1/tests/{test}", { test, headers: { "if-match": etag } });
  const content = prettyJson(all.length === 1 ? scenarios[0] : scenarios);
  await api.write("/v1/tests/{test}", { test, content, etag });
}
