/** Reads and writes receipts as JSON. A proof file is a receipt that also holds its `.fight` file. */
import { UnreadableFile } from "./fightfile.js";
import { damagedField, type Receipt } from "./receipts.js";

export function writeProof(receipt: Receipt, fightFile: Uint8Array): string {
  const binary = Array.from(fightFile, (byte) => String.fromCharCode(byte)).join("");
  return `${JSON.stringify({ ...receipt, fight_file: btoa(binary) }, null, 1)}\n`;
}

export function readProof(json: string): { receipt: Receipt; fightFile?: Uint8Array } {
  let found;
  try {
    found = JSON.parse(json);
  } catch {
    throw new UnreadableFile("it is not JSON, or it is cut off");
  }
  if (found?.format !== "haymaker-receipt") {
    throw new UnreadableFile("it is not a Haymaker receipt");
  }
  if (found.version > 1) {
    throw new UnreadableFile(`it is a receipt of version ${found.version}; use a newer verifier`);
  }
  const damaged = (key: string) =>
    new UnreadableFile(`it is a receipt, but is damaged in "${key}"`);
  const { fight_file: packed, ...receipt } = found;
  const field = damagedField(receipt);
  if (field) throw damaged(field);
  if (packed === undefined || packed === null) return { receipt };
  try {
    return { receipt, fightFile: Uint8Array.from(atob(packed), (each) => each.charCodeAt(0)) };
  } catch {
    throw damaged("fight_file");
  }
}
