import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "target", ".cauce", ".wrangler", "www/src/api/schema.d.ts"]),
  js.configs.recommended,
  { files: ["**/*.{ts,tsx}"], extends: [typescript.configs.strict] },
  {
    // Tests and the npm package run both in Node and in a page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
);
