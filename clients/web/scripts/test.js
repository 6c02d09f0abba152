// Node cannot run TypeScript before version 22, so the unit tests are compiled first.
import { spawnSync } from "node:child_process";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: [process.argv[2] ?? "test/*.test.ts"],
  outdir: "node_modules/.cache/tests",
  outExtension: { ".js": ".mjs" },
  platform: "node",
  packages: "external",
  format: "esm",
  sourcemap: "inline",
  bundle: true,
  metafile: true,
});
const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
const files = Object.keys(metafile.outputs);
process.exitCode =
  spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
