/**
 * Checks that each secret roll spends the commitment that was logged for it, and no other dice.
 * It mirrors domain/haymaker/log/checkers/secret_rolls.py.
 */
import { digest, fromHex, unpack } from "./bytes.js";
import { DiceStream, isDigest, seedOf } from "./dice.js";
import type { Proof } from "./draws.js";
import { Fault } from "./errors.js";
import { explosions, outcomeOf, poolOf, poolsIn, totalOf, totalShown } from "./expressions.js";
import type { EventOf } from "./history.js";
import type { LoggedEvent, SecretRolled } from "./schema.js";

type Result = Omit<SecretRolled, "type" | "seat">;

const MOST_SIDES = 1000;

function demand(seq: number, holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Fault("dice", seq, problem);
}

function checkSum(seq: number, roll: Result): void {
  const unasked = "these are not the dice that its expression calls for";
  const [expression, throws] = [roll.expression ?? "", [...(roll.throws ?? [])]];
  const pools = poolsIn(expression).map(poolOf);
  const faces = pools.map((pool) => {
    const all: number[] = [];
    for (let wave = 0, due = pool.count; due; wave++) {
      const thrown = throws.shift();
      demand(seq, thrown?.sides === pool.sides && thrown.faces.length === due, unasked);
      all.push(...thrown.faces);
      due = explosions(pool, thrown.faces, wave);
    }
    return all;
  });
  demand(seq, !throws.length, unasked);
  const total = totalOf(expression, pools, faces);
  const adds = roll.total === total && totalShown(roll.working) === total;
  const judged = (roll.outcome ?? null) === outcomeOf(total, roll);
  demand(seq, adds && judged, `it is not what its dice come to, ${total}`);
}

export class SecretRollCheck {
  private standing?: string;
  private readonly spent = new Map<number, string>();
  private readonly promised = new Set<string>();
  private readonly links = new Set<string>();

  /** It grades each secret roll in `proofs`, and again when the roll is unsealed. */
  constructor(private readonly proofs: Map<number, Proof>) {}

  see(event: LoggedEvent, drawOpen: boolean, realDice: boolean): void {
    const { type, seq } = event;
    if (type === "dice_anchored") {
      this.seeLink(seq, event.anchor);
      this.commit(seq, event.secret_commitment ?? undefined);
    } else if (type === "draw_revealed") this.seeLink(seq, event.link);
    else if (type === "unsealed") {
      for (const opened of event.opened) {
        if (this.proofs.get(opened.seq)?.level !== "sealed") continue;
        this.read(opened.seq, unpack(fromHex(opened.sealed)));
      }
    } else if (type === "secret_dice_committed" || type === "secret_rolled") {
      demand(seq, !drawOpen, `it is ${type}, inside an open draw`);
      if (type === "secret_rolled") return this.roll(event, realDice);
      demand(seq, !this.standing, "it replaces the secret dice without cause");
      this.commit(seq, event.commitment ?? "");
    }
  }

  private seeLink(seq: number, link: string): void {
    demand(seq, !this.promised.has(link), "its link was also promised for a secret roll");
    this.links.add(link);
  }

  private commit(seq: number, commitment?: string): void {
    this.standing = commitment;
    if (commitment === undefined) return;
    demand(seq, isDigest(commitment), "its commitment for secret dice is no hash");
    const fresh = !this.promised.has(commitment) && !this.links.has(commitment);
    demand(seq, fresh, "it commits again to dice that were already promised");
    this.promised.add(commitment);
  }

  private roll(roll: EventOf<"secret_rolled">, realDice: boolean): void {
    const { seq, next } = roll;
    demand(seq, roll.command, "it is a secret roll that nobody called for");
    if (next) {
      demand(seq, this.standing, "no commitment was logged before this secret roll");
      this.spent.set(seq, this.standing);
      this.commit(seq, next);
    } else demand(seq, realDice, "it is marked as real dice, but the fight does not use them");
    this.proofs.set(seq, { level: "sealed" });
    if (roll.throws) this.read(seq, roll);
  }

  private read(seq: number, roll: Result): void {
    const { link, throws } = roll;
    this.proofs.set(seq, { level: "unproved" });
    const possible = throws?.every(
      ({ sides, faces }) =>
        Number.isInteger(sides) &&
        sides <= MOST_SIDES &&
        faces.every((face) => 1 <= face && face <= sides),
    );
    demand(seq, throws?.length && possible, "its sealed part is not a roll");
    checkSum(seq, roll);
    const previous = this.spent.get(seq);
    if (!previous) return void this.proofs.set(seq, { level: "entered" });
    const kept = link && isDigest(link) && digest(link) === previous;
    demand(seq, kept, "its link does not hash to the commitment that was logged for it");
    const stream = new DiceStream(seedOf(link, []));
    for (const { sides, faces } of throws) {
      const [shown, due] = [faces.join(", "), stream.faces(sides, faces.length).join(", ")];
      demand(seq, shown === due, `it shows ${shown}, but its link gives ${due}`);
    }
    this.proofs.set(seq, { level: "committed", draw: { seq, previous, link, seed: stream.seed } });
  }
}
