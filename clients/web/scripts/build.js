// Bundles the pages into the server's package. With --check, fails if that copy is out of date.
import { Buffer } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { standalonePage } from "./standalone.js";

const MOST_GZIPPED_BYTES = 150_000;
const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = join(root, "../../server/haymaker_server/pages");

const options = {
  absWorkingDir: root,
  target: ["chrome111", "firefox113", "safari16.4"],
  format: "esm",
  bundle: true,
  minify: true,
  write: false,
  outdir,
};

const { outputFiles } = await build({
  ...options,
  entryPoints: [
    { in: "src/pages/main.tsx", out: "table" },
    { in: "src/pages/styles/all.css", out: "table" },
    { in: "src/pages/index.html", out: "index" },
    { in: "src/pages/icon.svg", out: "icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
});
const replay = await standalonePage("src/standalone/replay", "src/pages/styles/all.css", options);

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

const gzipped = outputFiles.reduce((sum, file) => sum + gzipSync(file.contents).length, 0);
console.log(`The pages take ${(gzipped / 1000).toFixed(1)} KB gzipped.`);
if (gzipped > MOST_GZIPPED_BYTES) fail(`They may take ${MOST_GZIPPED_BYTES / 1000} KB at most.`);

const files = [
  ...outputFiles,
  { path: join(outdir, "replay.html"), contents: Buffer.from(replay) },
];
for (const { path, contents } of files) {
  if (!process.argv.includes("--check")) {
    mkdirSync(outdir, { recursive: true });
    writeFileSync(path, contents);
  } else if (!existsSync(path) || !readFileSync(path).equals(contents)) {
    fail(`${basename(path)} is out of date. Run \`npm run build\` in clients/web.`);
  }
}
