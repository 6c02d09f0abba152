// Compiles and runs test/device.ts, which tests/disturbances drives over standard input.
import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const outfile = `node_modules/.cache/device-${process.pid}.mjs`;
const settings = { platform: "node", packages: "external", format: "esm", bundle: true };
await build({ entryPoints: ["test/device.ts"], outfile, ...settings });
await import(pathToFileURL(outfile).href);
rmSync(outfile);
