import { Group, Select, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useMemo, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { useLanguage } from "../../i18n";
import { download } from "../../ui/download";
import { IconButton } from "../../ui/IconButton";
import { Loaded } from "../../ui/states";
import { useVersions } from "../history/versions";
import { useEditorState } from "../store";
import { Amounts, type Bar, Bars, Columns, Part, useOverlay } from "./parts";
import { useWords } from "./words";

type Figure = Schemas["Figure"];

const PERIODS = [7, 30, 90];
const DAY_MS = 86_400_000;
const MOST_UNMATCHED = 10;

/** In UTC, as the server counts them. */
const lastDays = (count: number) =>
  Array.from({ length: count }, (_, at) =>
    new Date(Date.now() - (count - 1 - at) * DAY_MS).toISOString().slice(0, 10),
  );

/** The figures of some metrics, added up by a label, the largest first. */
function sum(totals: Figure[], metrics: Figure["metric"][], label: (figure: Figure) => string) {
  const chosen = totals.filter(({ metric }) => metrics.includes(metric));
  return [...Map.groupBy(chosen, label)]
    .map(([key, all]): Bar => [key, all.reduce((total, { count }) => total + count, 0)])
    .sort(([, left], [, right]) => right - left);
}

function Export({ name, what, load }: { name: string; what: string; load: () => Promise<Blob> }) {
  const saving = useMutation({ mutationFn: async () => download(name, await load(), "text/csv") });
  return (
    <IconButton icon={Download} label={useWords().export(what)} onClick={() => saving.mutate()} />
  );
}

/** Calls and tokens share no scale, so they are figures and not bars. */
function ModelUse({ totals }: { totals: Figure[] }) {
  const words = useWords();
  const language = useLanguage();
  const total = (metric: Figure["metric"]) => sum(totals, [metric], () => "")[0]?.[1] ?? 0;
  const costs = sum(totals, ["cost"], ({ name }) => name);
  const money = (amount: number, currency: string) =>
    amount.toLocaleString(language, {
      style: "currency",
      currency,
      maximumSignificantDigits: amount < 1 ? 3 : undefined,
    });
  if (total("model_calls") === 0) return null;
  return (
    <Part title={words.model}>
      {costs.map(([currency, amount]) => (
        <Amounts
          key={currency}
          amounts={[
            [money(amount, currency), words.cost],
            [money(amount / total("runs"), currency), words.perRun],
          ]}
        />
      ))}
      <Amounts
        amounts={(["model_calls", "input_tokens", "output_tokens"] as const).map((metric) => [
          total(metric).toLocaleString(language, { notation: "compact" }),
          words.usage[metric],
        ])}
      />
      {costs.length === 0 && (
        <Text size="xs" c="dimmed">
          {words.noPrices}
        </Text>
      )}
    </Part>
  );
}

function Charts({ totals }: { totals: Figure[] }) {
  const words = useWords();
  const language = useLanguage();
  const named = ({ metric }: Figure) => words.metrics[metric as keyof typeof words.metrics];
  useOverlay(
    useMemo(() => {
      const traffic = sum(totals, ["output"], ({ node, name }) => `${node}:${name}`);
      const most = traffic[0]?.[1] ?? 1;
      const left = sum(totals, ["left"], ({ node }) => node);
      return {
        outputs: new Map(
          traffic.map(([key, count]) => [
            key,
            { label: count.toLocaleString(language), weight: count / most },
          ]),
        ),
        nodes: new Map(
          left.map(([id, count]) => [id, { label: words.leftHere(count), alert: true }]),
        ),
      };
    }, [totals, words, language]),
  );
  return (
    <>
      <Bars
        title={words.endings}
        bars={sum(totals, ["ended", "escalated", "delegated", "left", "waiting"], named)}
      />
      <Bars title={words.leaving} bars={sum(totals, ["left"], ({ node }) => node)} />
      <Bars title={words.escalations} bars={sum(totals, ["escalated"], ({ name }) => name)} />
      <Bars
        title={words.failures}
        bars={sum(totals, ["api_failure"], (it) => `${it.node} · ${it.name || words.noAnswer}`)}
      />
      <ModelUse totals={totals} />
    </>
  );
}

export function Production() {
  const words = useWords();
  const language = useLanguage();
  const flow = useEditorState((state) => state.flow.id);
  const versions = useVersions(flow).data ?? [];
  const [period, setPeriod] = useState(30);
  const [version, setVersion] = useState("");
  const days = lastDays(period);
  const query = { from: days[0], version: version || undefined };
  const figures = useQuery({
    queryKey: ["figures", flow, query],
    queryFn: () => api.get("/v1/flows/{flow}/figures", { flow, query }),
  });
  const unmatched = useQuery({
    queryKey: ["unmatched", query.from],
    queryFn: () => api.get("/v1/unmatched", { query: { from: query.from } }),
  });
  const short = (day: string) =>
    new Date(day).toLocaleDateString(language, { day: "numeric", month: "short", timeZone: "UTC" });

  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Select
          label={words.period}
          flex={3}
          allowDeselect={false}
          data={PERIODS.map((days) => ({ value: String(days), label: words.lastDays(days) }))}
          value={String(period)}
          onChange={(days) => setPeriod(Number(days))}
        />
        <Select
          label={words.version}
          flex={2}
          allowDeselect={false}
          data={[{ value: "", label: words.anyVersion }, ...versions.map((it) => `${it.version}`)]}
          value={version}
          onChange={(version) => setVersion(version ?? "")}
        />
      </Group>
      <Loaded query={figures}>
        {({ totals, days: runs }) =>
          totals.length === 0 ? (
            <Text size="sm">{words.noRuns}</Text>
          ) : (
            <>
              <Part
                title={words.runsPerDay}
                action={
                  <Export
                    name={`${flow}.csv`}
                    what={words.tabs.production}
                    load={() => api.bytes("/v1/flows/{flow}/figures.csv", { flow, query })}
                  />
                }
              >
                <Columns bars={days.map((day) => [short(day), runs[day] ?? 0])} />
              </Part>
              <Charts totals={totals} />
            </>
          )
        }
      </Loaded>
      <Bars
        title={words.unmatched}
        bars={(unmatched.data?.items ?? [])
          .slice(0, MOST_UNMATCHED)
          .map((it) => [it.text, it.count])}
        action={
          <Export
            name="unmatched.csv"
            what={words.unmatched}
            load={() => api.bytes("/v1/unmatched.csv", { query: { from: query.from } })}
          />
        }
      />
    </>
  );
}
