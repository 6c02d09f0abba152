import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["dist", "src/client/schema.ts"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    files: ["scripts/*.js"],
    languageOptions: { globals: { process: "readonly", console: "readonly", URL: "readonly" } },
  },
  {
    files: ["src/pages/**"],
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
    files: ["src/client/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: ["preact*", "../pages/*", "node:*"] }],
      "no-restricted-globals": ["error", "window", "document", "localStorage", "navigator"],
    },
  },
);
