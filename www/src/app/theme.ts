import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "cyan",
  primaryShade: 9,
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  black: "#15191d",
  colors: {
    // prettier-ignore
    dark: ["#e8eaed", "#c3c8ce", "#a9b0b8", "#666d75", "#3b4148", "#31363c", "#272b30", "#1e2125", "#181a1d", "#111315"],
  },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontWeight: "650",
    sizes: {
      h1: { fontSize: "1.5rem" },
      h2: { fontSize: "1.0625rem" },
      h3: { fontSize: "0.875rem" },
    },
  },
  components: {
    InputLabel: { defaultProps: { fz: 13 } },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600 } },
    Menu: {
      defaultProps: { shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false },
    },
    Notification: { defaultProps: { withBorder: true } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Tabs: { defaultProps: { color: "var(--accent)" } },
    Tooltip: {
      defaultProps: {
        openDelay: 350,
        fz: "xs",
        events: { hover: true, focus: true, touch: false },
      },
    },
  },
});

/** The library's own tints are garish, and its muted texts fall short of WCAG AA contrast. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-dimmed": "#5c6670",
    "--mantine-color-placeholder": "#656e77",
    "--mantine-color-error": "#c92a2a",
    "--mantine-color-cyan-light": "#dff0f3",
    "--mantine-color-cyan-light-hover": "#cfe8ed",
    "--mantine-color-teal-light": "#dcf5ea",
    "--mantine-color-cyan-filled-hover": "#095c6b",
    "--mantine-color-green-light-color": "#1f6b2f",
    "--mantine-color-teal-light-color": "#066649",
    "--mantine-color-cyan-light-color": "#095c6b",
    "--mantine-color-yellow-light-color": "#854d00",
    "--mantine-color-orange-light-color": "#a3360b",
    "--mantine-color-red-light-color": "#b02525",
  },
  dark: {
    "--mantine-color-dimmed": "#a9b0b8",
    "--mantine-color-cyan-filled-hover": "#095c6b",
    "--mantine-color-cyan-light-color": "#7fdcea",
    "--mantine-color-red-light-color": "#ffb3b3",
    "--mantine-color-gray-light": "#31363c",
    "--mantine-color-gray-light-hover": "#3b4148",
    "--mantine-color-gray-light-color": "#d5d9de",
    "--mantine-color-placeholder": "#9a9ea5",
    "--mantine-color-error": "#ff8787",
  },
});
