/** A player's own evidence of a fight, which `haymaker verify --against` reads. It has no secret. */
import type { Head, SignedHead } from "./signing.js";

export interface AnsweredDraw {
  id: number;
  hash: string;
  witness: number;
  commitment: string;
  next: string;
}

export interface Receipt {
  format: "haymaker-receipt";
  version: 1;
  fight: string;
  seat: string;
  key: string | null;
  heads: SignedHead[];
  witnesses: { id: number; commitment: string }[];
  draws: AnsweredDraw[];
}

/** Where receipts outlive the client. `save` must be done by the time it returns. */
export interface ReceiptStore {
  load(fight: string, seat: string): Receipt | undefined;
  save(receipt: Receipt): void;
}

// The latest head vouches for all before it. A few more help to say where a rewrite began.
const HEADS_KEPT = 32;

export function emptyReceipt(fight: string, seat: string): Receipt {
  const lists = { heads: [], witnesses: [], draws: [] };
  return { format: "haymaker-receipt", version: 1, fight, seat, key: null, ...lists };
}

/** Two pages may share a seat, and neither may lose what the other has noted. */
export function merged(receipt: Receipt, more: Partial<Receipt> = {}): Receipt {
  return {
    ...receipt,
    key: receipt.key ?? more.key ?? null,
    heads: union(receipt.heads, more.heads, (head) => head.hash)
      .sort((a, b) => a.seq - b.seq)
      .slice(-HEADS_KEPT),
    witnesses: union(receipt.witnesses, more.witnesses, (each) => each.commitment),
    draws: union(receipt.draws, more.draws, (each) => each.commitment),
  };
}

/** Each point at which the receipt says what the log must be. */
export const pinsOf = (receipt: Receipt): Head[] => [
  ...receipt.heads,
  ...receipt.draws.map(({ id, hash }) => ({ seq: id, hash })),
];

function union<T>(some: T[], more: T[] | undefined, key: (item: T) => string): T[] {
  return [...new Map([...some, ...(more ?? [])].map((item) => [key(item), item])).values()];
}
