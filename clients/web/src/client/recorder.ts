/** Keeps the receipt and the witness keys, and holds the log against them. */
import { digest } from "./bytes.js";
import { Fault } from "./errors.js";
import type { EventOf, History } from "./history.js";
import { Keyring } from "./keyring.js";
import { damagedField, emptyReceipt, isHex, merged, pinsOf } from "./receipts.js";
import type { AnsweredDraw, Receipt, ReceiptStore } from "./receipts.js";
import type { LoggedEvent } from "./schema.js";
import { type Head, signatureHolds, type SignedHead } from "./signing.js";
import type { Notice } from "./witness.js";

const KEYS_KEPT = 32;

/** Other clients in the same seat may share its store, and the store may be cleared or full. */
export class ReceiptRecorder {
  receipt: Receipt;
  readonly keyring = new Keyring();

  /** What the stored receipt said that the log must hold, when this client began. */
  private readonly pins: Map<number, string>;
  private enlistments = new Map<number, string>();
  /** The next commitment of each answer, by draw and witness. */
  private answers = new Map<string, string>();
  private unsaved: Pick<Receipt, "witnesses" | "draws"> = { witnesses: [], draws: [] };
  private draw: Head = { seq: 0, hash: "" };
  /** The last thing that this seat did as a witness which the receipt does not hold. */
  private unaccounted = 0;
  /** The store has lost or missed something since the last signed head. */
  private incomplete = false;
  private failing = false;

  constructor(
    fight: string,
    seat: string,
    private readonly store: ReceiptStore | undefined,
    private readonly tell: (notice: Notice) => void,
  ) {
    this.receipt = emptyReceipt(fight, seat);
    this.read();
    this.pins = new Map(pinsOf(this.receipt).map(({ seq, hash }) => [seq, hash]));
  }

  /** Returns the first event of the stored receipt that lies beyond this head, if there is one. */
  beyond(head: number): number | undefined {
    return [...this.pins.keys()].find((seq) => seq > head);
  }

  /** Compares an event with the receipt, and notes what a key shows to be this seat's own. */
  see(event: LoggedEvent): void {
    const { seq, hash, type } = event;
    if ((this.pins.get(seq) ?? hash) !== hash) {
      throw new Fault("receipt", seq, "it or an earlier event has changed since you last saw it");
    }
    const enlisted = type === "witness_enlisted" && event.seat === this.receipt.seat && event;
    const sent = this.enlistments.get(seq);
    if (sent && sent !== (enlisted && enlisted.commitment)) {
      throw new Fault("receipt", seq, "your witness is impersonated: that is not your commitment");
    }
    if (enlisted) this.seeEnlistment(enlisted);
    else if (type === "fight_forked") this.unaccounted = 0;
    else if (type === "draw_opened") this.draw = { seq, hash };
    else if (type === "secret_revealed") this.seeAnswer(event);
  }

  /** Saves what `see` has noted. Call it whenever the log is up to date. */
  flush(): void {
    if (this.unsaved.witnesses.length || this.unsaved.draws.length) this.save();
    if (!this.incomplete || this.unaccounted < (this.receipt.since ?? 1)) return;
    // The receipt admits what it may have forgotten, so that the host is not blamed for it.
    const since = this.unaccounted + 1;
    this.save({ since });
    if (!this.store || this.failing) return;
    const message = `Your receipt is complete only from event ${since}: you witnessed earlier on another device, or its storage was cleared or full. That says nothing against the host. Keep any proof that you saved before.`;
    this.tell({ kind: "receipt", message });
  }

  checkSigned(key: string, head: SignedHead, history: History): void {
    const { key: known, heads } = this.receipt;
    if (history.at(head.seq)?.hash !== head.hash) {
      throw new Fault("log", head.seq, "the server signs another history than it sent");
    }
    if ((known ?? key) !== key) {
      throw new Fault("signature", head.seq, "it is signed by another key than before");
    }
    const held = heads.at(-1)?.hash === head.hash && heads.at(-1)?.signature === head.signature;
    if (!held && !signatureHolds(key, history.fight, head)) {
      throw new Fault("signature", head.seq, "the server's signature does not hold");
    }
    if (!held || this.incomplete) this.save({ key, heads: [head] });
    this.flush();
    this.incomplete = this.failing || !this.store;
  }

  /** Stores a key for a new witness, and then returns the commitment to enlist it with. */
  newCommitment(): string {
    const commitment = this.keyring.create();
    this.save();
    return commitment;
  }

  /** Notes an answer to the open draw, and then returns it, unless its secret is spent. */
  answer(witness: number): { secret: string; next: string } | undefined {
    const secret = this.keyring.secret(witness);
    const { commitment, hash, next } = this.noteAnswer(witness, digest(secret));
    this.save();
    const spent = (each: AnsweredDraw) => each.commitment === commitment && each.hash !== hash;
    return this.receipt.draws.some(spent) ? undefined : { secret, next };
  }

  private seeEnlistment({ seq: id, commitment }: EventOf<"witness_enlisted">): void {
    if (!this.keyring.bind(id, commitment) && !this.enlistments.has(id)) {
      // Another tab may have stored its key just now.
      this.read();
    }
    if (this.enlistments.has(id)) return;
    if (!this.keyring.holds(id)) return void (this.unaccounted = id);
    this.enlistments.set(id, commitment);
    this.unsaved.witnesses.push({ id, commitment });
  }

  private seeAnswer({ seq, witness, secret, next }: EventOf<"secret_revealed">): void {
    const { keyring, draw } = this;
    let noted = this.answers.get(`${draw.seq} ${witness}`);
    keyring.advance(witness, draw.hash);
    if (keyring.holds(witness)) {
      // Only a holder of the key could have made this draw's next commitment.
      if (!noted && next === keyring.nextCommitment(witness, draw.hash)) {
        noted = this.noteAnswer(witness, digest(secret)).next;
      }
    } else if (!noted) {
      if (this.enlistments.has(witness)) this.unaccounted = seq;
      return;
    }
    if (next !== noted) {
      throw new Fault("receipt", draw.seq, "it commits your witness to another's secret");
    }
  }

  private noteAnswer(witness: number, commitment: string): AnsweredDraw {
    const { seq: id, hash } = this.draw;
    const next = this.keyring.nextCommitment(witness, hash);
    const noted = { id, hash, witness, commitment, next };
    this.answers.set(`${id} ${witness}`, next);
    this.unsaved.draws.push(noted);
    return noted;
  }

  /** Merges in what the store holds, and returns its keys. What cannot be read counts as lost. */
  private read(): string[] {
    const { store } = this;
    const { fight, seat } = this.receipt;
    const stored = attempt(() => store?.load(fight, seat));
    const whole = stored && !damagedField(stored);
    // A key is safe to use only with the receipt that says which of its secrets are spent.
    const found = whole && attempt(() => store?.loadKeys?.(fight, seat));
    const keys = Array.isArray(found) ? found.filter(isHex(32)) : undefined;
    this.incomplete ||= !whole || (!keys && !!store?.loadKeys);
    this.keyring.add(keys ?? []);
    if (whole) {
      this.receipt = merged(this.receipt, stored);
      for (const { id, commitment } of stored.witnesses) this.enlistments.set(id, commitment);
      for (const { id, witness, next } of stored.draws) this.answers.set(`${id} ${witness}`, next);
    }
    return keys ?? [];
  }

  /** Merges with the store. A full disk must not degrade the dice, so it is only reported. */
  private save(more: Partial<Receipt> = {}): void {
    const keys = new Set([...this.read(), ...this.keyring.own.slice(-2)]);
    const { fight, seat } = (this.receipt = merged(this.receipt, { ...this.unsaved, ...more }));
    this.unsaved = { witnesses: [], draws: [] };
    try {
      this.store?.save(this.receipt);
      this.store?.saveKeys?.(fight, seat, [...keys].slice(-KEYS_KEPT));
      this.failing = false;
    } catch (error) {
      attempt(() => this.store?.saveKeys?.(fight, seat, undefined));
      const message = `Your receipt cannot be saved (${error instanceof Error ? error.name : error}), perhaps because storage is full. Download your proof before you leave.`;
      if (!this.failing) this.tell({ kind: "receipt", message });
      this.failing = this.incomplete = true;
    }
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
