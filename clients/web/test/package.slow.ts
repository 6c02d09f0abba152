/** The library as its users get it: packed, installed in an empty project, type-checked and run. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Server } from "./hosting";

const PLAYER = `
import { FightClient, parseLink, type FightOptions, type Wire } from "haymaker-client";

export async function play(link: string, WebSocket: FightOptions["WebSocket"]): Promise<number> {
  const client = new FightClient({ ...parseLink(link), WebSocket });
  for (;;) {
    const { finished, prompt } = await client.until((view) => view.finished || !!view.prompt);
    if (finished || !prompt) break;
    const answer: Wire.Command = { type: "answer", prompt: prompt.id, option: prompt.default! };
    await client.send(answer);
  }
  await client.leave();
  return client.proofs.size;
}

// @ts-expect-error The types are real, and not \`any\`.
export const wrong: Wire.Command = { type: "no_such_command" };
`;

const run = (cwd: string, program: string, ...words: string[]) =>
  promisify(execFile)(program, words, { cwd }).catch((error) => {
    throw new Error(`${error.stdout}${error.stderr}`);
  });

test("the packed library installs with its types into an empty project, and plays", async (t) => {
  const server = new Server();
  t.after(() => server.remove());
  const project = join(server.folder, "project");
  mkdirSync(project);
  rmSync("dist", { recursive: true, force: true });
  await run(".", "npm", "pack", "--pack-destination", project);
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  await run(project, "npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  writeFileSync(join(project, "player.ts"), PLAYER);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
  await run(project, process.execPath, tsc, ...flags, "player.ts");
  assert.match(readFileSync(join(project, "player.js"), "utf8"), /from "haymaker-client"/);

  await server.start();
  const { links } = await server.api.create({
    ruleset: "flurry",
    fighters: [{ name: "Ana" }, { name: "Bo" }].map((each) => ({ ...each, control: "gm" })),
    start: true,
  });
  const { play } = await import(pathToFileURL(join(project, "player.js")).href);
  assert.ok((await play(links.gm, (await import("ws")).default)) > 0);
});
