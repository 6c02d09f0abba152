/** Tells a fight from a receipt by what a file holds, whatever it is called. */
import { type FightFile, readFightFile, UnreadableFile } from "../../client/fightfile";
import type { Receipt } from "../../client/receipts";

export interface Contents {
  fight?: FightFile;
  receipts: Receipt[];
}

const MOST_BYTES = 64 * 2 ** 20;
const MISTAKEN_FOR_ONE: [RegExp, string][] = [
  [
    /^\s*<!doctype html/i,
    "it is a web page. If it is a replay, open it and save its .fight file under Check this fight",
  ],
  [
    /^\{"seq":1,/,
    "it is a JSON Lines export, which is not signed. Export the fight as a .fight file",
  ],
  [/haymaker-backup/, "it is a backup of a whole server, not one fight"],
];

export async function readInput(file: Blob): Promise<Contents> {
  if (file.size > MOST_BYTES) throw new UnreadableFile("it is over 64 MiB, more than any fight");
  const bytes = new Uint8Array(await file.arrayBuffer());
  // An editor or a shell may have saved a receipt with a byte order mark.
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0];
  const decoder = new TextDecoder(encoding);
  const start = decoder.decode(bytes.subarray(0, 256));
  const mistaken = MISTAKEN_FOR_ONE.find(([mark]) => mark.test(start));
  if (mistaken) throw new UnreadableFile(mistaken[1]);
  if (start.trimStart().startsWith("{")) return { receipts: [readReceipt(decoder.decode(bytes))] };
  return { fight: readFightFile(bytes), receipts: [] };
}

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === "string";
const seq: Test = (value) => Number.isSafeInteger(value) && Number(value) >= 1;
const hex =
  (bytes: number): Test =>
  (value) =>
    new RegExp(`^[0-9a-f]{${2 * bytes}}$`).test(`${value}`);
const listOf =
  (shape: Record<string, Test>): Test =>
  (value) =>
    Array.isArray(value) && value.every((item) => !misfit(shape, Object(item)));
const misfit = (shape: Record<string, Test>, found: Record<string, unknown>) =>
  Object.entries(shape).find(([key, fits]) => !fits(found[key]))?.[0];

const RECEIPT: Record<string, Test> = {
  version: (value) => value === 1,
  fight: text,
  seat: text,
  key: (value) => value === null || hex(32)(value),
  heads: listOf({ seq, hash: hex(32), signature: hex(64) }),
  witnesses: listOf({ id: seq, commitment: hex(32) }),
  draws: listOf({ id: seq, hash: hex(32), witness: seq, commitment: hex(32), next: hex(32) }),
};

function readReceipt(json: string): Receipt {
  let found;
  try {
    found = JSON.parse(json);
  } catch {
    throw new UnreadableFile("it is not JSON, or it is cut off");
  }
  if (found.format !== "haymaker-receipt") throw new UnreadableFile("it is not a Haymaker receipt");
  if (found.version > 1) {
    throw new UnreadableFile(`it is a receipt of version ${found.version}; use a newer verifier`);
  }
  const damaged = misfit(RECEIPT, found);
  if (damaged) throw new UnreadableFile(`it is a receipt, but is damaged in "${damaged}"`);
  return found;
}
