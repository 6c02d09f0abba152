// Builds a page that is one file: its style and script are inside it, and it may load nothing.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export const sha256 = (text, encoding) => createHash("sha256").update(text).digest(encoding);

/** `options` are esbuild's. The result depends on the sources and the lock file alone. */
export async function standalonePage(folder, styles, options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [
      { in: join(folder, "main.tsx"), out: "page" },
      { in: styles, out: "page" },
    ],
    // Otherwise a linked node_modules would put its real path in the output.
    preserveSymlinks: true,
  });
  const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;
  const [script, style] = [output(".js"), output(".css")];
  if (/<\/script|<!--/i.test(script)) throw new Error(`${folder} would end its own <script>`);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${sha256(script, "base64")}'`,
    `style-src 'sha256-${sha256(style, "base64")}'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`,
    style: `<style>${style}</style>`,
    script: `<script type="module">${script}</script>`,
  };
  return readFileSync(join(options.absWorkingDir, folder, "page.html"), "utf8")
    .replaceAll("\r\n", "\n")
    .replace(/<!-- (policy|style|script) -->/g, (_, name) => parts[name]);
}
