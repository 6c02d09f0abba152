/** Tells a fight from a receipt by what a file holds, whatever it is called. */
import { type FightFile, readFightFile, UnreadableFile } from "../../client/fightfile";
import { readProof } from "../../client/proofFile";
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
  if (!start.trimStart().startsWith("{")) return { fight: readFightFile(bytes), receipts: [] };
  const { receipt, fightFile } = readProof(decoder.decode(bytes));
  return { fight: fightFile && readFightFile(fightFile), receipts: [receipt] };
}
