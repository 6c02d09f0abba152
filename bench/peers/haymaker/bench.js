// node haymaker/bench.js --python PATH [--store URL --store-pid PID] [--ruleset flurry]
//                        [--witnesses 0|2] [--watchers 2]
// The real server and real fights. Each move answers the open prompt with its default, from the
// socket of the seat whose prompt it is.
import { hash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Packr } from "msgpackr";
import WebSocket from "ws";
import { HOST, options, run, start } from "../harness.js";

const opts = options({
  python: "python",
  store: "",
  "store-pid": 0,
  ruleset: "flurry",
  witnesses: 0,
  watchers: 2,
});
// Sturdy enough to outlast a run, so that every move is an answered prompt.
const SHEETS = {
  flurry: { health: 999, armour: 1 },
  aftermath: { unarmed_combat: 50, drt: 999, shock_factor: 99 },
};

const packr = new Packr({ useRecords: false });
const hostKey = randomUUID();
const data = mkdtempSync(join(tmpdir(), "haymaker-"));
const command = (port) => [opts.python, "-m", "haymaker_server", "serve", "--port", port];
const env = { HAYMAKER_HOST_KEY: hostKey, HAYMAKER_DATA: data, HAYMAKER_STORE: opts.store };
// One seat of a lone fight goes faster than any person, and so than the usual limit.
const server = await start(command, { env: { ...env, HAYMAKER_LIMIT_COMMANDS_A_SECOND: "100000" } });
process.on("exit", () => rmSync(data, { recursive: true, maxRetries: 5 }));

async function create(port) {
  const fighters = ["ana", "bo"].map((id) => ({ id, sheet: SHEETS[opts.ruleset] }));
  const response = await fetch(`http://${HOST}:${port}/v1/fights`, {
    method: "POST",
    headers: { authorization: `Bearer ${hostKey}` },
    body: JSON.stringify({ ruleset: opts.ruleset, fighters, options: { witness_wait: 60 } }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

class Client {
  onUpdate = () => {};

  async connect(port, fight, token) {
    const url = `ws://${HOST}:${port}/v1/fights/${fight}/socket`;
    this.socket = new WebSocket(url, "haymaker.v1.msgpack");
    await once(this.socket, "open");
    this.socket.send(packr.pack({ type: "hello", token, after: null }));
    const welcome = packr.unpack((await once(this.socket, "message"))[0]);
    if (welcome.type !== "welcome") throw new Error(welcome.message);
    this.note(welcome.prompt);
    this.socket.on("message", (bytes) => this.receive(packr.unpack(bytes)));
    return this;
  }

  receive(frame) {
    if (frame.type === "refused") throw new Error(frame.message);
    if (frame.type !== "update") return;
    if (frame.finished) throw new Error("a fight ended before its run did");
    this.note(frame.prompt);
    if (!frame.draw) this.onUpdate(frame);
    else if (this.witness && frame.draw.id !== this.answered) this.reveal(frame.draw.id);
  }

  // Keeping whole prompts would have the harness time its own garbage collector.
  note(prompt) {
    this.prompt = prompt && { id: prompt.id, fighter: prompt.fighter, default: prompt.default };
  }

  send(command) {
    this.socket.send(packr.pack({ type: "command", id: randomUUID(), command }));
  }

  commit() {
    this.secret = randomBytes(32);
    return hash("sha256", this.secret, "buffer");
  }

  reveal(draw) {
    this.answered = draw;
    this.send({ type: "reveal", witness: this.witness, secret: this.secret, next: this.commit() });
  }
}

async function open(port, _id, delivered) {
  const { id, tokens } = await create(port);
  const clients = [];
  for (const token of [tokens.seats.ana, tokens.seats.bo, ...Array(opts.watchers).fill(tokens.spectator)]) {
    clients.push(await new Client().connect(port, id, token));
  }
  const [ana, bo] = clients;
  for (const player of clients.slice(0, opts.witnesses)) {
    const seen = clients.map((client) => new Promise((done) => (client.onUpdate = done)));
    player.send({ type: "enlist", commitment: player.commit() });
    player.witness = (await Promise.all(seen))[0].head;
  }
  for (const client of clients) client.onUpdate = delivered;
  return {
    clients: clients.length,
    move() {
      const { id: prompt, fighter, default: option } = ana.prompt;
      (fighter === "ana" ? ana : bo).send({ type: "answer", prompt, option });
    },
    close: () => clients.forEach((client) => client.socket.close()),
  };
}

const store = opts["store-pid"] ? { pid: opts["store-pid"] } : undefined;
await run({ name: "haymaker", opts, server, store, open });
