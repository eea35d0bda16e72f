import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "**/target", ".cauce", ".wrangler"]),
  js.configs.recommended,
  { files: ["**/*.{ts,tsx}"], extends: [typescript.configs.strict] },
  { files: ["www/src/**"], extends: [reactHooks.configs.flat.recommended] },
  {
    // Tests and the npm package run both in Node and in a page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
);
