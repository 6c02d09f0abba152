/** A player's device for tests/disturbances: tabs that share one storage, driven by JSON lines. */
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { FightClient, parseLink, type ReceiptStore } from "../src/client";

const tabs: FightClient[] = [];
const storage = new Map<string, string>();
let full = false;

const read = (key: string) => JSON.parse(storage.get(key) ?? "null") ?? undefined;

function write(key: string, value: unknown): void {
  if (value === undefined) return void storage.delete(key);
  if (full) throw new RangeError("The quota is exceeded");
  storage.set(key, JSON.stringify(value));
}

const receipts: ReceiptStore = {
  load: (fight) => read(`receipt ${fight}`),
  save: (receipt) => write(`receipt ${receipt.fight}`, receipt),
  loadKeys: (fight) => read(`keys ${fight}`),
  saveKeys: (fight, _, keys) => write(`keys ${fight}`, keys),
};

function sound(tab: number): FightClient {
  const client = tabs[tab];
  if (!client || client.fault) throw client?.fault ?? new RangeError(`There is no tab ${tab}`);
  return client;
}

const METHODS = {
  open(tab: number, link: string) {
    const onNotice = ({ kind, message }: { kind: string; message: string }) => {
      if (kind === "reused") throw new Error(message);
    };
    tabs[tab] = new FightClient({ ...parseLink(link), WebSocket, receipts, onNotice });
  },
  close: (tab: number) => sound(tab).close(),
  async ready(tab: number, head: number) {
    const client = sound(tab);
    await client.until(
      () => client.fault || (client.witnessing && client.history.head.seq >= head),
    );
    sound(tab);
  },
  proof: (tab: number) => sound(tab).proof(),
  clear_storage: () => storage.clear(),
  fill_storage: (now: boolean) => void (full = now),
};

createInterface(process.stdin).on("line", async (line) => {
  const { id, method, arguments: given } = JSON.parse(line);
  try {
    const result = await Reflect.apply(METHODS[method as keyof typeof METHODS], null, given);
    console.log(JSON.stringify({ id, result }));
  } catch (error) {
    console.log(JSON.stringify({ id, error: String(error) }));
  }
});
