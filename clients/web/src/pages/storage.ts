/** What this browser remembers: the host key, the links that it has been given, and receipts. */
import { isSeated, type Receipt, type ReceiptShelf, type Wire } from "../client";

export interface KnownFight {
  title?: string;
  seen: number;
  /** By seat. The server keeps only the hashes of their tokens. */
  links: Record<string, string>;
}

const PREFIX = "haymaker:";
// For when storage is full or switched off.
const unsaved = new Map<string, unknown>();

function read<T>(key: string): T | undefined {
  if (unsaved.has(key)) return unsaved.get(key) as T;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

const fights = () => read<Record<string, KnownFight>>("fights") ?? {};
const links = (fight: string) => new Map(Object.entries(fights()[fight]?.links ?? {}));
export const tokenOf = (link: string) => link.slice(link.indexOf("#") + 1);

export const storage = {
  hostKey: () => read<string>("key"),
  setHostKey: (key: string | undefined) => write("key", key),
  witnesses: () => read<boolean>("witness") ?? true,
  setWitnesses: (willing: boolean) => write("witness", willing),
  fights,
  links,

  /** An undefined link is forgotten. */
  remember(fight: string, given: Record<string, string | undefined>, title?: string): void {
    const all = fights();
    const kept = [...new Map([...links(fight), ...Object.entries(given)])].filter(([, to]) => to);
    const known = { title: title ?? all[fight]?.title, seen: Date.now() };
    write("fights", { ...all, [fight]: { ...known, links: Object.fromEntries(kept) } });
  },

  rememberCreated({ id, links: { seats, ...others } }: Wire.Created, title?: string | null): void {
    const given = Object.entries({ ...seats, ...others }).filter(([, link]) => link);
    storage.remember(id, Object.fromEntries(given) as Record<string, string>, title ?? undefined);
  },

  forget: (fight: string) => write("fights", { ...fights(), [fight]: undefined }),

  /** The token that can do most, for a link that came without one. */
  bestToken(fight: string): string | undefined {
    const known = links(fight);
    const seat = ["gm", ...[...known.keys()].filter(isSeated), "spectator", "invite"];
    const link = seat.map((each) => known.get(each)).find(Boolean);
    return link && tokenOf(link);
  },
};

export const receipts: ReceiptShelf & { setAside(receipt: Receipt): void } = {
  load: (fight, seat) => read<Receipt>(`receipt:${fight}:${seat}`),
  save: (receipt) => write(`receipt:${receipt.fight}:${receipt.seat}`, receipt),
  setAside(receipt) {
    write(`old-receipt:${receipt.fight}:${receipt.seat}:${Date.now()}`, receipt);
    write(`receipt:${receipt.fight}:${receipt.seat}`, undefined);
  },
};
