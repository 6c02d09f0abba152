/** Real servers on loopback, and clients that are closed when their test ends. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import WebSocket from "ws";
import { Api, FightClient, type FightOptions, type Notice, type Wire } from "../src/client";

export const ROOT = resolve("../..");
const HOST_KEY = "the-test-host-key";
const PYTHON =
  process.env.PYTHON ??
  ["bin/python", "Scripts/python.exe"].map((p) => join(ROOT, ".venv", p)).find(existsSync) ??
  "python3";
const own = Object.entries(process.env).filter(([name]) => !name.startsWith("HAYMAKER_"));
const SETTING = { cwd: ROOT, env: { ...Object.fromEntries(own), HAYMAKER_HOST_KEY: HOST_KEY } };

export const python = async (...words: string[]) => {
  const options = { ...SETTING, encoding: "buffer", maxBuffer: 2 ** 28 } as const;
  return (await promisify(execFile)(PYTHON, ["-m", ...words], options)).stdout;
};

/** Starts a Python module, and gives the address at which it says that it is serving. */
export async function launch(...words: string[]): Promise<[ChildProcess, string]> {
  const child = spawn(PYTHON, ["-m", ...words], SETTING);
  process.once("exit", () => child.kill("SIGKILL"));
  let output = "";
  return new Promise((started, failed) => {
    const read = (data: Buffer) => {
      const url = /serving at (http:\/\/[\d.]+:\d+)\D/.exec((output += data))?.[1];
      if (url) started([child, url]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.once("exit", () => failed(new Error(output)));
  });
}

export async function kill(child?: ChildProcess): Promise<void> {
  if (child?.kill("SIGKILL")) await once(child, "exit");
}

/** `haymaker serve`. It keeps its port and its store across a restart. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "haymaker-"));
  origin = "http://127.0.0.1:0";
  private child?: ChildProcess;

  get api(): Api {
    return new Api(this.origin, HOST_KEY);
  }

  async start(): Promise<void> {
    const flags = ["--port", new URL(this.origin).port, "--data", join(this.folder, "data")];
    [this.child, this.origin] = await launch("haymaker_server", "serve", ...flags);
    while (!(await fetch(`${this.origin}/readyz`)).ok) await delay(20);
  }

  kill = () => kill(this.child);

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async create(t: TestContext, changes: Partial<Wire.Encounter> = {}) {
    const options = { witness_wait: 60, ...changes.options };
    const { id, tokens } = await this.api.create({ ...DUEL, ...changes, options });
    const token = (seat: string) =>
      ({ ...tokens.seats, gm: tokens.gm, spectator: tokens.spectator })[seat] ?? undefined;
    const open = (seat: string, more: Partial<FightOptions> = {}) => {
      const notices: Notice[] = [];
      const client = new FightClient({
        origin: this.origin,
        fight: id,
        token: token(seat),
        WebSocket,
        onNotice: (notice) => notices.push(notice),
        ...more,
      });
      t.after(() => client.close());
      return Object.assign(client, { notices });
    };
    /** Gives the client once it is live and, if it is to be one, a witness. */
    const sit = async (seat: string, more: Partial<FightOptions> = {}) => {
      const client = open(seat, more);
      await client.until(() => client.witnessing || more.witness === false || seat === "spectator");
      return client;
    };
    return { id, open, sit, as: (seat: string) => new Api(this.origin, token(seat)).fight(id) };
  }
}

const fighters = (more: object) => [
  { id: "ana", name: "Ana", side: "red", ...more },
  { id: "bo", name: "Bo", side: "blue", ...more },
];
const DUEL = { ruleset: "flurry", start: true, fighters: fighters({}) } as Wire.Encounter;

/** Ana's seat runs both, and neither will fall. */
export const SOLO = { fighters: fighters({ seat: "ana", sheet: { health: 999 } }) };

/** Gives the open prompt its default, and waits for what comes of it. */
export async function answer(client: FightClient): Promise<void> {
  const { prompt } = await client.until((view) => view.prompt);
  if (!prompt?.default) throw new Error("There is no default");
  await client.send({ type: "answer", prompt: prompt.id, option: prompt.default });
  await client.until((view) => !view.draw);
}

/** Gives the number of a free roll, once it is made. */
export async function roll(client: FightClient): Promise<number> {
  const head = await client.send({ type: "roll", dice: "2d6" });
  const made = () => [...client.proofs.keys()].find((seq) => seq >= head);
  await client.until(made);
  return made() ?? 0;
}

export const typesOf = (client: FightClient) => client.history.events.map(({ type }) => type);

/** For a wait that spans a lost connection, which `until` sits out. */
export function when(client: FightClient, condition: () => unknown): Promise<void> {
  return new Promise((met) => {
    const stop = client.subscribe(() => condition() && (stop(), met()));
    if (condition()) met();
  });
}
