import "@fontsource-variable/inter";
import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "./app.css";

import { MantineProvider, mergeThemeOverrides } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, StrictMode, Suspense, useEffect, useMemo } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "../api/queries";
import { useLanguage } from "../i18n";
import { ErrorBoundary, Loading } from "../ui/states";
import { useCommonWords } from "../ui/words";
import { cssVariables, theme } from "./theme";

function Root({ children }: { children: ReactNode }) {
  const language = useLanguage();
  const words = useCommonWords();
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);

  const translated = useMemo(() => {
    const closable = { defaultProps: { closeButtonProps: { "aria-label": words.close } } };
    const clearable = { defaultProps: { "aria-label": words.remove } };
    return mergeThemeOverrides(theme, {
      components: { Modal: closable, Drawer: closable, InputClearButton: clearable },
    });
  }, [words]);

  return (
    <MantineProvider
      theme={translated}
      cssVariablesResolver={cssVariables}
      defaultColorScheme="auto"
    >
      <QueryClientProvider client={queryClient}>
        <ModalsProvider>
          <Notifications position="bottom-center" />
          <ErrorBoundary>
            <Suspense fallback={<Loading />}>{children}</Suspense>
          </ErrorBoundary>
        </ModalsProvider>
      </QueryClientProvider>
    </MantineProvider>
  );
}

export function mount(page: ReactNode) {
  createRoot(document.getElementById("root") ?? document.body).render(
    <StrictMode>
      <Root>{page}</Root>
    </StrictMode>,
  );
}
