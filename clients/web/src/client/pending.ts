/** Tracks commands until they are settled. Each keeps its id, so a retry is always safe. */
import { pack, randomHex } from "./bytes.js";
import { Fault, Refusal } from "./errors.js";
import type { Command, LoggedEvent, Refused } from "./schema.js";

interface Pending {
  command: Command;
  frame: Uint8Array;
  refusals: number;
  timer?: ReturnType<typeof setTimeout>;
  resolve(head: number): void;
  reject(refusal: Refusal): void;
}

const RETRIES = 8;
const OF_AN_ANSWER = ["prompt", "option", "hex", "faces", "keep_movement"];

/** Makes a fresh id for a command. */
export const commandId = () => randomHex(16);

export class PendingCommands {
  private pending = new Map<string, Pending>();
  private outcomes = new Map<string, Promise<number>>();

  /** `transmit` may drop a frame while there is no connection: `resend` makes up for it. */
  constructor(private readonly transmit: (frame: Uint8Array) => void) {}

  send(command: Command, id = commandId()): Promise<number> {
    const waiting = this.outcomes.get(id);
    if (waiting) return waiting;
    const outcome = new Promise<number>((resolve, reject) => {
      const frame = pack({ type: "command", id, command });
      this.pending.set(id, { command: { ...command }, frame, refusals: 0, resolve, reject });
      this.transmit(frame);
    });
    if (this.pending.has(id)) this.outcomes.set(id, outcome);
    return outcome;
  }

  /** Sends every waiting command again, after whatever `first` sends. */
  resend(first: () => void): void {
    const waiting = [...this.pending.values()];
    first();
    for (const { frame, timer } of waiting) {
      clearTimeout(timer);
      this.transmit(frame);
    }
  }

  /** Throws if an event in this seat's name differs from the command that was sent. */
  checkRecorded(event: LoggedEvent): void {
    const sent = this.pending.get(event.command ?? "")?.command;
    const kept = (fields: object) => {
      const given = new Map(Object.entries(fields));
      return JSON.stringify(OF_AN_ANSWER.map((key) => given.get(key) || null));
    };
    if (sent?.type === "answer" && (event.type !== "option_chosen" || kept(event) !== kept(sent))) {
      throw new Fault("receipt", event.seq, "it is not the answer that you gave");
    }
    if (sent?.type === "enlist" && event.type === "witness_enlisted") {
      if (event.commitment === sent.commitment) return;
      throw new Fault(
        "receipt",
        event.seq,
        "your witness is impersonated: that is not your commitment",
      );
    }
    if (sent?.type === "reveal" && event.type === "secret_revealed" && event.next !== sent.next) {
      throw new Fault("receipt", event.seq, "it commits your witness to another's secret");
    }
  }

  done(id: string, head: number): void {
    this.take(id)?.resolve(head);
  }

  refused(id: string, refused: Refused): void {
    const waiting = this.pending.get(id);
    // `unavailable` leaves the outcome unknown, and only asking again can settle that.
    if (
      waiting &&
      refused.retry &&
      (waiting.refusals < RETRIES || refused.code === "unavailable")
    ) {
      const wait = Math.min(2000, 100 * 2 ** waiting.refusals++);
      waiting.timer = setTimeout(() => this.transmit(waiting.frame), wait);
    } else this.take(id)?.reject(Refusal.of(refused));
  }

  /** Rejects the largest command, when the server could not read one to name it. */
  refuseLargest(why: Refusal): void {
    const [largest] = [...this.pending].sort(([, a], [, b]) => b.frame.length - a.frame.length);
    if (largest) this.take(largest[0])?.reject(why);
  }

  abandon(why: Refusal): void {
    for (const id of [...this.pending.keys()]) this.take(id)?.reject(why);
  }

  private take(id: string): Pending | undefined {
    const waiting = this.pending.get(id);
    clearTimeout(waiting?.timer);
    this.pending.delete(id);
    this.outcomes.delete(id);
    return waiting;
  }
}
