import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build", "sysmlio/dist", "sysmlio/src/wasm"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  // This project has the package only once a test has installed it.
  { files: ["test/consumer/*.ts"], extends: [typescript.configs.disableTypeChecked] },
  // Many metaclasses declare no property of their own.
  { files: ["**/generated.ts"], rules: { "@typescript-eslint/no-empty-object-type": "off" } },
);
