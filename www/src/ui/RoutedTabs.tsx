import { Tabs } from "@mantine/core";
import { type ReactNode, Suspense } from "react";
import { useLocation } from "wouter";
import { Loading } from "./states";

interface Props<Tab extends string> {
  /** The address that a tab's id is added to. */
  base: string;
  tabs: Tab[];
  labels: Record<Tab, string>;
  /** What the address asks for. Anything unknown gives the first tab. */
  asked?: string;
  children: (tab: Tab) => ReactNode;
}

export function RoutedTabs<Tab extends string>({ base, tabs, labels, ...props }: Props<Tab>) {
  const [, navigate] = useLocation();
  const shown = tabs.find((tab) => tab === props.asked) ?? tabs[0];
  if (!shown) return null;
  return (
    <Tabs value={shown} onChange={(tab) => navigate(`${base}/${tab}`)}>
      <Tabs.List>
        {tabs.map((tab) => (
          <Tabs.Tab key={tab} value={tab} px={11}>
            {labels[tab]}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel key={shown} value={shown} pt="lg">
        <Suspense fallback={<Loading />}>{props.children(shown)}</Suspense>
      </Tabs.Panel>
    </Tabs>
  );
}
