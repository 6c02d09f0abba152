/** Reads from a log what a player needs beside the verdict: names, rewinds and each roll's cause. */
import { type EventOf, isTableEvent } from "../../client/history";
import type { LoggedEvent } from "../../client/schema";

export type Rolled = EventOf<"dice_rolled">;

export interface Rewind {
  event: EventOf<"rewound" | "fight_forked">;
  voided: number[];
  restored: number[];
}

/** The rolls form a tree, which branches at each rewind. One path from its root is in force. */
interface Branch {
  seq: number;
  previous?: Branch;
}

// A file built to waste time could otherwise make each of its rewinds list every roll.
const MOST_LISTED = 1_000_000;

export const words = (name: unknown) => String(name).replaceAll("_", " ");

export class Story {
  title = "";
  readonly rolls: Rolled[] = [];
  readonly rewinds: Rewind[] = [];
  /** For each voided roll, the rewind that voided it. */
  readonly voidedBy = new Map<number, number>();
  /** For each roll, the choice, ruling or call that came last before it. */
  readonly causes = new Map<number, LoggedEvent>();
  /** For each roll that is part of an expression, what the whole expression came to. */
  readonly sums = new Map<number, EventOf<"expression_rolled">>();

  private readonly fighters = new Map<unknown, string>();
  private readonly seats = new Map<unknown, string>([
    ["gm", "The GM"],
    ["@bot", "A bot"],
    ["@server", "The server"],
  ]);
  private listed = 0;

  constructor(events: LoggedEvent[]) {
    const atPrompt = new Map<number, Branch>();
    let [latest, cause]: [Branch, LoggedEvent?] = [{ seq: 0 }];
    const parts: number[] = [];
    for (const event of events) {
      const { type, seq } = event;
      if (type === "fight_created" || type === "fight_forked") this.title = String(event.title);
      if (type === "rewound" || type === "fight_forked") {
        latest = this.rewind(event, latest, atPrompt.get(event.prompt) ?? latest);
      } else if (type === "dice_rolled") {
        latest = { seq, previous: latest };
        this.rolls.push(event);
        if (cause) this.causes.set(seq, cause);
        if (event.purpose === "free_part") parts.push(seq);
      } else if (type === "expression_rolled") {
        for (const part of parts.splice(0)) this.sums.set(part, event);
      } else if (type === "prompt_opened") atPrompt.set(seq, latest);
      else if (type === "seat_opened") this.seats.set(event.seat, String(event.name));
      else if (type === "fighter_joined" || type === "sheet_edited") {
        this.fighters.set(event.fighter, String(event.name));
      }
      if (event.by && (!isTableEvent(event) || type.endsWith("_called"))) cause = event;
    }
  }

  fighter = (id: unknown) => this.fighters.get(id) ?? (id ? String(id) : "The table");
  seat = (id: unknown) => this.seats.get(id) ?? String(id);

  describe({ fighter, purpose, target }: Rolled): string {
    const what = purpose?.startsWith?.("free") ? "a free roll" : words(purpose);
    const against = target && target !== fighter ? ` on ${this.fighter(target)}` : "";
    return `${this.fighter(fighter)}: ${what}${against}`;
  }

  private rewind(event: Rewind["event"], from: Branch, to: Branch): Branch {
    const entry: Rewind = { event, voided: [], restored: [] };
    for (let [old, next] = [from, to]; old !== next && this.listed < MOST_LISTED; this.listed++) {
      if (old.seq > next.seq) {
        entry.voided.push(old.seq);
        this.voidedBy.set(old.seq, event.seq);
        old = old.previous ?? old;
      } else {
        entry.restored.push(next.seq);
        this.voidedBy.delete(next.seq);
        next = next.previous ?? next;
      }
    }
    entry.voided.reverse();
    entry.restored.reverse();
    this.rewinds.push(entry);
    return to;
  }
}
