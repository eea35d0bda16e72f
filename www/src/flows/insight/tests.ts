import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { compactJson } from "../../json";
import type { FlowFile } from "../model/types";

/** The saved tests, run on this state of the flow as publishing would run them. */
export function useTests(flow: FlowFile) {
  const file = { ...flow, layout: undefined };
  return useQuery({
    queryKey: ["tested", compactJson(file)],
    async queryFn() {
      const tested = await api.post("/v1/test", { body: { file } });
      return { ...tested, failing: tested.tests.filter(({ failures }) => failures.length).length };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
