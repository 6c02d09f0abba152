/** Holds a log against what its players kept for themselves: receipts, or a fingerprint. */
import type { FightFile } from "../../client/fightfile";
import { pinsOf, type Receipt } from "../../client/receipts";
import { signatureHolds } from "../../client/signing";
import type { CheckedLog } from "../checkLog";
import { counted, doubt, fail, type Finding, pass, some, worst } from "./findings";

const FINGERPRINT = /^([1-9]\d{0,15})[:\s-]\s*([0-9a-f]{32,64})$/;
const RESTORED = ". Restoring an older backup does this too, so ask the host whether they did";
const DAMAGED = "so it would convince nobody else. The receipt may be damaged: download it again";
const OLDER = "Either this file was saved earlier, or the log was cut off. Export the fight again";

export function checkFingerprint({ history }: CheckedLog, noted: string): Finding {
  const [, number, digits = ""] = FINGERPRINT.exec(noted.trim().toLowerCase()) ?? [];
  if (!number) return doubt("a fingerprint is an event's number, a colon and 32 hex digits");
  const [seq, last] = [Number(number), history.head.seq];
  if (seq > last) return doubt(`it is of event ${seq}, and this log ends at ${last}. ${OLDER}`);
  if (history.at(seq)?.hash.startsWith(digits)) return pass(`it vouches for events 1 to ${seq}`);
  return fail(
    "it is not the event of your fingerprint. Unless that is mistyped or from another fight, the log was rewritten",
    seq,
  );
}

export class ReceiptCheck {
  readonly finding: Finding;
  readonly warnings: string[] = [];
  /** The `draw_opened` of each draw that a receipt's holder answered. */
  readonly answered = new Set<number>();

  /** The first and last event of each fight in the log: this one, and those it was forked from. */
  private readonly lineage = new Map<string, [number, number]>();
  /** By draw and witness, the commitment that the log says came with the answer. */
  private readonly answers = new Map<number, Map<number, string>>();
  private readonly degraded = new Set<number>();
  private readonly own: Set<number>;
  private readonly noted: Set<string>;
  private reach = 0;

  constructor(
    private readonly file: FightFile,
    private readonly log: CheckedLog,
    receipts: Receipt[],
  ) {
    const draws = receipts.flatMap((each) => each.draws);
    const enlisted = receipts.flatMap((each) => each.witnesses.map(({ id }) => id));
    this.own = new Set([...enlisted, ...draws.map(({ witness }) => witness)]);
    this.noted = new Set(draws.map(({ id, witness }) => `${id} ${witness}`));
    this.index();
    const found = receipts.flatMap((receipt) => [...this.compare(receipt)]);
    const through = `${counted(this.answered.size, "draw")} seen through by you`;
    this.finding = worst(
      pass(`the log agrees with it up to event ${this.reach}; ${through}`),
      found,
    );
    if (this.finding.verdict === "fail") this.answered.clear();
  }

  private index(): void {
    let [span, draw]: [[number, number], number] = [[0, 0], 0];
    for (const event of this.log.history.events) {
      if (event.type === "fight_created" || event.type === "fight_forked") {
        this.lineage.set(event.fight, (span = [event.seq, event.seq]));
      }
      span[1] = event.seq;
      if (event.type === "draw_opened") this.answers.set((draw = event.seq), new Map());
      if (event.type === "secret_revealed") this.answers.get(draw)?.set(event.witness, event.next);
      if (event.type === "draw_degraded") this.degraded.add(draw);
    }
  }

  private *compare(receipt: Receipt): Iterable<Finding> {
    const { history } = this.log;
    const [first, last] = this.lineage.get(receipt.fight) ?? [];
    if (!first || !last) return yield doubt(`the receipt is for another fight, ${receipt.fight}`);
    // A head that the server did not sign shows a damaged receipt, and accuses nobody.
    const [key, heads]: [string, Receipt["heads"]] = [receipt.key ?? this.file.key, []];
    for (const head of receipt.heads) {
      if (signatureHolds(key, receipt.fight, head)) heads.push(head);
      else
        yield doubt(`the signature on your head ${head.seq} does not hold, ${DAMAGED}`, head.seq);
    }
    if (key !== this.file.key) {
      yield fail("the file is not signed by the key in your receipt");
    }
    // A fork holds its parent's log only as far as that had got.
    const shared = last < history.head.seq ? last : Infinity;
    const pins = pinsOf({ ...receipt, heads }).filter(({ seq }) => seq <= shared);
    let reach = 0;
    for (const { seq, hash } of pins.sort((a, b) => a.seq - b.seq)) {
      const found = history.at(seq)?.hash;
      if (found === hash) {
        reach = seq;
        continue;
      }
      const where = `somewhere in events ${Math.min(reach + 1, seq)} to ${seq}`;
      yield found
        ? fail(`the history that you were shown was rewritten ${where}${RESTORED}`, seq)
        : doubt(
            `your receipt is ahead of this file: it reaches event ${seq}, and this log ends at ${history.head.seq}. ${OLDER}`,
            history.head.seq + 1,
          );
      break;
    }
    this.reach = Math.max(this.reach, reach);
    if (!reach) yield doubt("the receipt holds no head or draw from this log");
    yield* this.checkWitnesses(receipt, shared);
    yield* this.checkDraws(receipt, reach);
    yield* this.checkStrangers(receipt, first, reach);
  }

  private *checkWitnesses({ witnesses, seat }: Receipt, shared: number): Iterable<Finding> {
    for (const { id, commitment } of witnesses) {
      const event = this.log.history.at(id);
      if (!event || id > shared) continue;
      if (event.type !== "witness_enlisted" || event.commitment !== commitment) {
        yield fail("your witness is impersonated: this is not the commitment you sent", id);
      } else if (event.seat !== seat) {
        const seats = `in the seat "${event.seat}", but the receipt names "${seat}"`;
        yield doubt(`your witness is ${seats}. Download it again`, id);
      }
    }
  }

  private *checkDraws({ draws }: Receipt, reach: number): Iterable<Finding> {
    for (const { id, witness, commitment, next } of draws.filter((each) => each.id <= reach)) {
      const opened = this.log.history.at(id);
      const listed = opened?.type === "draw_opened" ? opened.witnesses : [];
      const pledged = listed.some((each) => each.id === witness && each.commitment === commitment);
      const logged = this.answers.get(id)?.get(witness);
      if (!pledged || (logged ?? next) !== next) {
        yield fail(
          "your witness is impersonated: this draw has a commitment that is not yours",
          id,
        );
      } else if (!this.degraded.has(id)) this.answered.add(id);
      else if (!logged) {
        this.warnings.push(
          `You answered draw ${id}, yet the log calls your witness silent. That is usual after a sleep or a weak connection, and proves nothing against the host. If you were awake and connected, dispute its rolls.`,
        );
      }
    }
  }

  /** Reports witnesses that a receipt does not know, which may be the holder's other device. */
  private *checkStrangers(
    { seat, since = 1 }: Receipt,
    first: number,
    reach: number,
  ): Iterable<Finding> {
    if (since > 1) {
      this.warnings.push(
        `Your receipt is complete only from event ${since}. Before that, your seat witnessed from another device, or from storage that was since cleared or full, so the receipt vouches only for the draws that it lists.`,
      );
    }
    const strangers = this.log.history.events
      .slice(Math.max(first, since) - 1, reach)
      .filter((event) => event.type === "witness_enlisted" && event.seat === seat)
      .map(({ seq }) => seq)
      .filter((seq) => !this.own.has(seq));
    const remedy = "If that was you in another browser or on another device, add its receipt too";
    if (strangers.length) {
      yield doubt(
        `witness ${some(strangers)} enlisted in your seat, and is not in your receipt. ${remedy}`,
        strangers[0],
      );
    }
    for (const [draw, answers] of this.answers) {
      const unknown = (witness: number) =>
        this.own.has(witness) && !this.noted.has(`${draw} ${witness}`);
      if (since <= draw && draw < reach && [...answers.keys()].some(unknown)) {
        yield doubt(`your witness answered draw ${draw}, but not by your receipt. ${remedy}`, draw);
      }
    }
  }
}
