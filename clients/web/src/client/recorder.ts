/** Holds what the server says now against what it has said before, and keeps the receipt. */
import { Fault } from "./errors.js";
import type { History } from "./history.js";
import { emptyReceipt, merged, pinsOf, type Receipt, type ReceiptStore } from "./receipts.js";
import { type Head, signatureHolds, type SignedHead } from "./signing.js";
import type { Notice } from "./witness.js";

export class ReceiptRecorder {
  receipt: Receipt;
  private pins: Map<number, string>;
  private failing = false;

  constructor(
    fight: string,
    seat: string,
    private readonly store: ReceiptStore | undefined,
    private readonly tell: (notice: Notice) => void,
  ) {
    this.receipt = store?.load(fight, seat) ?? emptyReceipt(fight, seat);
    this.pins = new Map(pinsOf(this.receipt).map(({ seq, hash }) => [seq, hash]));
  }

  /** A full disk must not degrade the table's dice, so a failure is only reported. */
  note(more: Partial<Receipt>): void {
    const { fight, seat } = this.receipt;
    this.receipt = merged(this.receipt, more);
    try {
      this.receipt = merged(this.receipt, this.store?.load(fight, seat));
      this.store?.save(this.receipt);
      this.failing = false;
    } catch (error) {
      const message = `Your receipt cannot be saved (${error}).`;
      if (!this.failing) this.tell({ kind: "receipt", message });
      this.failing = true;
    }
  }

  checkRecord({ seq, hash }: Head): void {
    if ((this.pins.get(seq) ?? hash) !== hash) {
      throw new Fault("receipt", seq, "it or an earlier event has changed since you last saw it");
    }
  }

  checkLength(head: number): void {
    const lost = [...this.pins.keys()].find((seq) => seq > head);
    if (lost) throw new Fault("receipt", lost, "you were once shown it, and now it is gone");
  }

  checkSigned(key: string, head: SignedHead, history: History): void {
    const { key: known, heads } = this.receipt;
    if (history.at(head.seq)?.hash !== head.hash) {
      throw new Fault("log", head.seq, "the server signs another history than it sent");
    }
    if ((known ?? key) !== key) {
      throw new Fault("signature", head.seq, "it is signed by another key than before");
    }
    if (heads.at(-1)?.hash === head.hash && heads.at(-1)?.signature === head.signature) return;
    if (!signatureHolds(key, history.fight, head)) {
      throw new Fault("signature", head.seq, "the server's signature does not hold");
    }
    this.note({ key, heads: [head] });
  }
}
