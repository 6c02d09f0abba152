/** Defines the receipt: a player's own evidence of a fight. It holds no secret. */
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
  /** Before this event, the client may have done things that it has lost its record of. */
  since?: number;
}

/** Keeps receipts between visits. Each save must finish before it returns, or throw. */
export interface ReceiptStore {
  load(fight: string, seat: string): Receipt | undefined;
  save(receipt: Receipt): void;
  /** With these two, a reloaded client can answer a draw that was open. The keys are secret. */
  loadKeys?(fight: string, seat: string): string[] | undefined;
  /** `undefined` removes the keys. */
  saveKeys?(fight: string, seat: string, keys: string[] | undefined): void;
}

// The latest head vouches for all before it. A few more help to say where a rewrite began.
const HEADS_KEPT = 32;

export function emptyReceipt(fight: string, seat: string): Receipt {
  const lists = { heads: [], witnesses: [], draws: [] };
  return { format: "haymaker-receipt", version: 1, fight, seat, key: null, ...lists };
}

/** Combines two receipts, so that tabs which share a seat lose nothing that either noted. */
export function merged(receipt: Receipt, more: Partial<Receipt> = {}): Receipt {
  const since = Math.max(receipt.since ?? 1, more.since ?? 1);
  return {
    ...receipt,
    ...(since > 1 && { since }),
    key: receipt.key ?? more.key ?? null,
    heads: union(receipt.heads, more.heads, (head) => head.hash)
      .sort((a, b) => a.seq - b.seq)
      .slice(-HEADS_KEPT),
    witnesses: union(receipt.witnesses, more.witnesses, (each) => each.commitment),
    draws: union(receipt.draws, more.draws, (each) => each.hash + each.commitment),
  };
}

/** Lists each point at which the receipt says what the log must be. */
export const pinsOf = (receipt: Receipt): Head[] => [
  ...receipt.heads,
  ...receipt.draws.map(({ id, hash }) => ({ seq: id, hash })),
];

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isSeq: Test = (value) => Number.isSafeInteger(value) && Number(value) >= 1;
export const isHex =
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
  fight: isText,
  seat: isText,
  key: (value) => value === null || isHex(32)(value),
  heads: listOf({ seq: isSeq, hash: isHex(32), signature: isHex(64) }),
  witnesses: listOf({ id: isSeq, commitment: isHex(32) }),
  since: (value) => value === undefined || isSeq(value),
  draws: listOf({
    id: isSeq,
    hash: isHex(32),
    witness: isSeq,
    commitment: isHex(32),
    next: isHex(32),
  }),
};

/** Names the first field that does not have a receipt's form, if there is one. */
export const damagedField = (found: unknown) => misfit(RECEIPT, Object(found));

function union<T>(some: T[], more: T[] | undefined, key: (item: T) => string): T[] {
  return [...new Map([...some, ...(more ?? [])].map((item) => [key(item), item])).values()];
}
