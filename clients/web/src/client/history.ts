/** Holds the log as this client has seen it, and accepts only records that extend its chain. */
import { digest, fromHex, toHex, unpack } from "./bytes.js";
import { contractProblem } from "./contract.js";
import { Fault } from "./errors.js";
import { type LoggedEvent, type Opened, TABLE_EVENTS } from "./schema.js";
import type { Head } from "./signing.js";

export type WireRecord = [
  seq: number,
  body: Uint8Array,
  hash: Uint8Array,
  sealed?: Uint8Array | null,
];
export type EventOf<Type extends LoggedEvent["type"]> = Extract<LoggedEvent, { type: Type }>;

const GENESIS = "00".repeat(32);

const STANDING = new Set(TABLE_EVENTS);

export const isTableEvent = (event: LoggedEvent) => STANDING.has(event.type);

/** Says whether a rewind has taken this event out of force. Give it `state.voided`. */
export function isVoided(event: LoggedEvent, voided: readonly [number, number][]): boolean {
  return !isTableEvent(event) && voided.some(([from, to]) => from <= event.seq && event.seq <= to);
}

export class History {
  readonly events: LoggedEvent[] = [];
  /** The id that the log gives itself. An imported fight is served under another. */
  fight = "";

  /**
   * The chain does not cover sealed parts, so a caller may choose to go on past a bad one.
   * With `skipped`, it leaves out that many events, and takes the next one's hash on trust.
   */
  constructor(
    private readonly onBadSeal?: (fault: Fault) => void,
    readonly skipped = 0,
  ) {}

  get head(): Head {
    const hash = this.events.at(-1)?.hash ?? (this.skipped ? "" : GENESIS);
    return { seq: this.skipped + this.events.length, hash };
  }

  at(seq: number): LoggedEvent | undefined {
    return this.events[seq - this.skipped - 1];
  }

  /** Lists the events past `after`, up to and including `upTo`. */
  between(after: number, upTo = Infinity): LoggedEvent[] {
    const index = (seq: number) => Math.max(0, seq - this.skipped);
    return this.events.slice(index(after), index(upTo));
  }

  /** Lists the last few matching events in order, reading no further back than it must. */
  latest(count: number, matches: (event: LoggedEvent) => unknown, upTo = Infinity): LoggedEvent[] {
    const found = [];
    for (let seq = Math.min(upTo, this.head.seq); found.length < count; seq--) {
      const event = this.at(seq);
      if (!event) break;
      if (matches(event)) found.push(event);
    }
    return found.reverse();
  }

  extend([number, body, claimed, sealed]: WireRecord, narration?: string): LoggedEvent {
    const { head } = this;
    const seq = head.seq + 1;
    if (number !== seq) throw new Fault("log", seq, `it is missing; ${number} stands in its place`);
    const hash = head.hash ? digest(head.hash, body) : toHex(claimed);
    if (hash !== toHex(claimed)) {
      throw new Fault("log", seq, "its hash does not match its contents");
    }
    let event = { ...readable(seq, body, "its body"), seq, hash, narration } as LoggedEvent;
    if (typeof event.type !== "string" || typeof event.at !== "number") {
      throw new Fault("log", seq, "its body lacks a type or a time");
    }
    if ((event.type === "fight_created") !== (seq === 1)) {
      throw new Fault("log", seq, "a log has one fight_created, and begins with it");
    }
    if (event.type === "fight_created" || event.type === "fight_forked") this.fight = event.fight;
    try {
      if (sealed) event = opened(event, sealed, seq, true);
      if (event.type === "unsealed") event.opened.forEach((each) => this.open(each, seq));
    } catch (error) {
      if (!(error instanceof Fault && this.onBadSeal)) throw error;
      this.onBadSeal(error);
    }
    this.events.push(event);
    return event;
  }

  private open({ seq, sealed }: Opened, by: number): void {
    if (1 <= seq && seq <= this.skipped) return;
    const event = this.at(seq);
    if (!event) throw new Fault("log", by, `it unseals ${seq}, which is no earlier event`);
    this.events[seq - this.skipped - 1] = opened(event, fromHex(sealed), by);
  }
}

function opened(event: LoggedEvent, sealed: Uint8Array, by: number, fresh = false): LoggedEvent {
  if (digest(sealed) !== event.seal) {
    const part = fresh ? "its sealed part" : `the private part of event ${event.seq}`;
    throw new Fault("log", by, `${part} does not match its seal`);
  }
  const hidden = readable(by, sealed, "its sealed part");
  delete hidden.salt;
  if (
    fresh &&
    Object.entries(event).some(([key, value]) => (value ?? null) !== null && key in hidden)
  ) {
    throw new Fault("log", by, "its sealed part overrides a public field");
  }
  // The body comes last, so that no viewer can be shown other faces than the rest see.
  const shown = Object.entries(event).filter(([key, value]) => value !== null || !(key in hidden));
  return { ...hidden, ...Object.fromEntries(shown) } as LoggedEvent;
}

function readable(seq: number, bytes: Uint8Array, what: string): Record<string, unknown> {
  const problem = contractProblem(bytes);
  if (problem) throw new Fault("log", seq, `${what} ${problem}`);
  return unpack(bytes);
}
