import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let the playground work from any folder of a static host.
  base: "./",
  cacheDir: "../node_modules/.vite",
  plugins: [react()],
  server: { proxy: { "/v1": process.env.CAUCE_URL ?? "http://127.0.0.1:8787" } },
  build: {
    // The first to have `light-dark()`, whose lowered form misses a theme that the user chose.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    outDir: "../dist/www",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: ["index.html", "playground.html"],
      checks: { moduleLevelDirective: false },
    },
  },
});
