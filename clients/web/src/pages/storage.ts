/** Stores what this browser remembers: the host key, the links that it has been given, and receipts. */
import { isSeated, type Receipt, type ReceiptStore, type Wire } from "../client";

export interface KnownFight {
  title?: string;
  seen: number;
  /** By seat. The server keeps only the hashes of their tokens. */
  links: Record<string, string>;
  /** The seat that this browser last took through the invitation. */
  joined?: string;
}

const PREFIX = "haymaker:";

/** Holds JSON in the browser's storage, or in memory when that is full or switched off. */
class JsonStorage {
  private unsaved = new Map<string, unknown>();

  constructor(private readonly area: () => Storage) {}

  read = <T>(key: string): T | undefined => {
    if (this.unsaved.has(key)) return this.unsaved.get(key) as T;
    try {
      return JSON.parse(this.area().getItem(PREFIX + key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  };

  write = (key: string, value: unknown): void => {
    try {
      if (value === undefined) this.area().removeItem(PREFIX + key);
      else this.area().setItem(PREFIX + key, JSON.stringify(value));
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, value);
    }
  };

  removeAll(start: string): void {
    for (const key of this.keys()) if (key.startsWith(start)) this.write(key, undefined);
  }

  private keys(): string[] {
    try {
      const saved = Object.keys(this.area()).filter((key) => key.startsWith(PREFIX));
      return [...this.unsaved.keys(), ...saved.map((key) => key.slice(PREFIX.length))];
    } catch {
      return [...this.unsaved.keys()];
    }
  }
}

export const tabStorage = new JsonStorage(() => sessionStorage);
export const browserStorage = new JsonStorage(() => localStorage);
const { read, write } = browserStorage;

const fights = () => read<Record<string, KnownFight>>("fights") ?? {};
const links = (fight: string) => new Map(Object.entries(fights()[fight]?.links ?? {}));
export const isRunKey = (key: string) => key.startsWith("run-");
export const isCampaign = (id: string) => /^c-[0-9a-f]{16}$/.test(id);
/** Gives the page of a fight or a campaign. This browser remembers the links of both alike. */
export const pathOf = (id: string) => `/${isCampaign(id) ? "campaigns" : "fights"}/${id}`;
export const tokenOf = (link: string) => link.slice(link.indexOf("#") + 1);

export const storage = {
  hostKey: () => read<string>("run-key") ?? read<string>("key"),
  /** Gives the key that outlasts a restart, which a key for one run never displaces. */
  lastingHostKey: () => read<string>("key"),
  setHostKey(key: string | undefined): void {
    write("run-key", key && isRunKey(key) ? key : undefined);
    if (!key || !isRunKey(key)) write("key", key);
  },
  witnesses: () => read<boolean>("witness") ?? true,
  setWitnesses: (willing: boolean) => write("witness", willing),
  fights,
  links,

  /** An undefined link is forgotten. */
  remember(fight: string, given: Record<string, string | undefined>, title?: string): void {
    const all = fights();
    const kept = [...new Map([...links(fight), ...Object.entries(given)])].filter(([, to]) => to);
    const known = { ...all[fight], title: title ?? all[fight]?.title, seen: Date.now() };
    write("fights", { ...all, [fight]: { ...known, links: Object.fromEntries(kept) } });
  },

  rememberCreated(created: Wire.Created, title?: string | null): void {
    const {
      id,
      links: { seats, ...others },
      warnings,
    } = created;
    tabStorage.write(`warnings:${id}`, warnings);
    const given = Object.entries({ ...seats, ...others }).filter(([, link]) => link);
    storage.remember(id, Object.fromEntries(given) as Record<string, string>, title ?? undefined);
  },

  /** Remembers that the tokens of these seats also open what has followed. */
  carryLinks(from: string, to: string, seats: unknown[]): void {
    const carried = [...links(from)]
      .filter(([seat]) => seats.includes(seat))
      .map(([seat, link]) => [seat, link.replace(pathOf(from), pathOf(to))]);
    storage.remember(to, Object.fromEntries(carried));
  },

  creationWarnings: (fight: string) => tabStorage.read<string[]>(`warnings:${fight}`) ?? [],
  forgetCreationWarnings: (fight: string) => tabStorage.write(`warnings:${fight}`, undefined),

  rememberJoined(fight: string, { seat, link }: Wire.Link): void {
    storage.remember(fight, { [seat]: link });
    write("fights", { ...fights(), [fight]: { ...fights()[fight], joined: seat } });
  },

  /** Gives the token of this browser's own seat. A GM's browser knows others' links as well. */
  ownToken(fight: string): string | undefined {
    const known = links(fight);
    const opened = known.has("gm") ? undefined : [...known.keys()].findLast(isSeated);
    const link = known.get(fights()[fight]?.joined ?? opened ?? "");
    return link && tokenOf(link);
  },

  forget(fight: string): void {
    write("fights", { ...fights(), [fight]: undefined });
    browserStorage.removeAll(`seen:${fight}:`);
  },

  /** Gives the token that can do most, for a link that came without one. */
  bestToken(fight: string): string | undefined {
    const known = links(fight);
    const seat = ["gm", ...[...known.keys()].filter(isSeated), "spectator", "invite"];
    const link = seat.map((each) => known.get(each)).find(Boolean);
    return link && tokenOf(link);
  },

  /** Lists this browser's tokens for other fights, latest first. A party's next fight takes them. */
  otherTokens(fight: string): string[] {
    const others = Object.entries(fights()).filter(([id]) => id !== fight);
    others.sort(([, a], [, b]) => b.seen - a.seen);
    return [...new Set(others.flatMap(([id]) => storage.bestToken(id) ?? []))];
  },
};

/** Unlike `write`, this throws if storage is full, so that the client can say so. */
function writeOrThrow(key: string, value: unknown): void {
  if (value === undefined) localStorage.removeItem(PREFIX + key);
  else localStorage.setItem(PREFIX + key, JSON.stringify(value));
}

export const receipts = {
  load: (fight, seat) => read<Receipt>(`receipt:${fight}:${seat}`),
  save: (receipt) => writeOrThrow(`receipt:${receipt.fight}:${receipt.seat}`, receipt),
  loadKeys: (fight, seat) => read<string[]>(`witness-keys:${fight}:${seat}`),
  saveKeys: (fight, seat, keys) => writeOrThrow(`witness-keys:${fight}:${seat}`, keys),
} satisfies ReceiptStore;

/** Moves a receipt out of use, so that the page accepts the history that the server has now. */
export function setReceiptAside(receipt: Receipt): void {
  const { fight, seat } = receipt;
  receipts.saveKeys(fight, seat, undefined);
  writeOrThrow(`receipt:${fight}:${seat}`, undefined);
  write(`old-receipt:${fight}:${seat}:${Date.now()}`, receipt);
}
