// Bundles the pages into the server's package, and puts the verifier's hash in the docs.
// With --check, it writes nothing, and fails if any of that is out of date.
import { Buffer } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { sha256, standalonePage } from "./standalone.js";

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
// Minified names depend on every source file's text, so the hash would change with the schema.
const verifier = await standalonePage(
  "src/standalone/verifier",
  "src/standalone/verifier/verifier.css",
  { ...options, minify: false },
);

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

const gzipped = outputFiles.reduce((sum, file) => sum + gzipSync(file.contents).length, 0);
console.log(`The pages take ${(gzipped / 1000).toFixed(1)} KB gzipped.`);
if (gzipped > MOST_GZIPPED_BYTES) fail(`They may take ${MOST_GZIPPED_BYTES / 1000} KB at most.`);

const VERIFIER = "haymaker-verify.html";
const guide = join(root, "../../docs/verifier.md");
const published = new RegExp(`^[0-9a-f]{64}(?=  ${VERIFIER})`, "m");
const texts = {
  [join(outdir, "replay.html")]: replay,
  [join(outdir, VERIFIER)]: verifier,
  [guide]: readFileSync(guide, "utf8").replace(published, sha256(verifier, "hex")),
};
const files = [
  ...outputFiles,
  ...Object.entries(texts).map(([path, text]) => ({ path, contents: Buffer.from(text) })),
];
for (const { path, contents } of files) {
  if (!process.argv.includes("--check")) {
    mkdirSync(outdir, { recursive: true });
    writeFileSync(path, contents);
  } else if (!existsSync(path) || !readFileSync(path).equals(contents)) {
    fail(`${basename(path)} is out of date. Run \`npm run build\` in clients/web.`);
  }
}
