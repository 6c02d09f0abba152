import js from "@eslint/js";
import imports, { createNodeResolver } from "eslint-plugin-import-x";
import hooks from "eslint-plugin-react-hooks";
import ts from "typescript-eslint";

const SCREENS = ["home", "campaign", "table", "plans", "gm", "replay", "audit"];

/** Forbids the files in one folder of the pages to import from some others. */
const forbid = (folder, others) => ({
  target: `src/pages/${folder}`,
  from: others.map((other) => `src/pages/${other}`),
});

export default ts.config(
  { ignores: ["dist", "src/client/schema.ts"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ["scripts/*.js"],
    languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } },
  },
  {
    files: ["src/pages/**", "src/standalone/**"],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(JSXIdentifier, Identifier)[name=/innerHTML/i]",
          message: "Names and chat must stay text.",
        },
      ],
    },
  },
  {
    files: ["src/**"],
    plugins: { imports },
    settings: {
      "import-x/extensions": [".ts", ".tsx"],
      "import-x/resolver-next": [
        createNodeResolver({ extensions: [".ts", ".tsx"], extensionAlias: { ".js": [".ts"] } }),
      ],
    },
    rules: {
      "imports/no-cycle": ["error", { ignoreExternal: true }],
      "imports/no-restricted-paths": [
        "error",
        {
          zones: [
            forbid("context", ["components", "fight", ...SCREENS]),
            forbid("components", ["fight", ...SCREENS]),
            ...SCREENS.map((screen) => forbid(screen, ["fight"])),
          ],
        },
      ],
    },
  },
  {
    files: ["src/client/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["preact*", "../pages/*", "node:*"] }],
      "no-restricted-globals": ["error", "window", "document", "localStorage", "navigator"],
    },
  },
);
