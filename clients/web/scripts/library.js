// Bundles the client library into dist/index.js, as one module with no imports.
import { build } from "esbuild";

await build({
  entryPoints: ["src/client/index.ts"],
  outfile: "dist/index.js",
  target: "es2022",
  format: "esm",
  bundle: true,
});
