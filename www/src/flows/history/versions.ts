import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { readFlow } from "../engine";

export const useVersions = (flow: string) =>
  useQuery({
    queryKey: ["versions", flow],
    queryFn: () => api.all("/v1/flows/{flow}/versions", { flow }),
  });

/** A published version, which never changes. Null when there is no version to ask for. */
export const useVersion = (flow: string, version: number | null | undefined) =>
  useQuery({
    queryKey: ["version", flow, version],
    async queryFn() {
      if (!version) return null;
      return readFlow(
        (await api.read("/v1/flows/{flow}/versions/{version}", { flow, version })).text,
      );
    },
    staleTime: "static",
  });
