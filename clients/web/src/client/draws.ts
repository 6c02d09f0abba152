/**
 * Checks that every die follows from its draw, and that no link, draw or witness was skipped.
 * It mirrors domain/haymaker/log/checkers/dice.py, and tests/vectors/corpus holds the two together.
 * An event of an unknown type is skipped.
 */
import { digest } from "./bytes.js";
import { DiceStream, isDigest, seedOf } from "./dice.js";
import { Fault } from "./errors.js";
import { FreeRollCheck } from "./freeRolls.js";
import type { EventOf } from "./history.js";
import { EVENT_KINDS, type LoggedEvent, type RollEntry } from "./schema.js";
import { SecretRollCheck } from "./secrets.js";

export type Level = RollEntry["level"];

export interface CommittedWitness {
  id: number;
  seat: string;
  commitment: string;
}

export interface OpenedDraw {
  id: number;
  hash: string;
  witnesses: CommittedWitness[];
  secrets: Map<number, string>;
  degraded: boolean;
}

export interface RevealedDraw {
  seq: number;
  /** Absent where there were no witnesses. */
  opened?: OpenedDraw;
  previous: string;
  link: string;
  seed: string;
}

export interface Proof {
  level: Level;
  draw?: RevealedDraw;
}

const MOST_DICE = 100;
const MOST_SIDES = 1000;
const KINDS = new Map(Object.entries(EVENT_KINDS));
const CALLS = ["free_roll_called", "expression_called"];
const NEVER_IN_AN_OPEN_DRAW = [...CALLS, "rewound", "dice_anchored", "draw_opened"];
const CLOSINGS = ["prompt_opened", "fight_ended", "expression_rolled"];
const STEPS_OF_A_DRAW = ["draw_opened", "secret_revealed", "draw_degraded", "draw_revealed"];

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export const silentIn = (draw: OpenedDraw) =>
  draw.witnesses.filter(({ id }) => !draw.secrets.has(id));

export class DiceCheck {
  /** By the roll's number. From the first fault on, each is `unproved`. */
  readonly proofs = new Map<number, Proof>();
  readonly witnesses = new Map<number, CommittedWitness>();
  open?: OpenedDraw;
  fault?: Fault;

  private chain = { tip: "", left: 0 };
  private spent = new Set<string>();
  /** The latest input, and the first event since by which the host could have steered its draw. */
  private cause?: { seq: number; interloper?: LoggedEvent };
  private dealing?: { draw: RevealedDraw; stream: DiceStream };
  /** The call for a free roll whose first dice have yet to come. */
  private call?: EventOf<"free_roll_called" | "expression_called">;
  private readonly freeRolls = new FreeRollCheck();
  private readonly secretRolls = new SecretRollCheck(this.proofs);
  private realDice = false;
  private realDiceAt = new Map<number, boolean>();
  private previous?: LoggedEvent;
  private seq = 0;

  see(event: LoggedEvent): void {
    this.seq = event.seq;
    try {
      if (!this.fault) this.check(event);
    } catch (error) {
      const unreadable = new Fault("dice", event.seq, `it lacks the fields of ${event.type}`);
      this.fault = error instanceof Fault ? error : unreadable;
    }
    if (this.fault && (event.type === "dice_rolled" || event.type === "secret_rolled")) {
      this.proofs.set(event.seq, { level: "unproved" });
    }
  }

  /** Records a fault if a whole log could not end after the last event. */
  checkEnd(): void {
    const unfinished = this.freeRolls.unfinished && !this.open;
    const [owed] = this.owed() ?? (unfinished ? ["the rest of the free roll"] : []);
    if (!owed) return;
    this.fault ??= new Fault("dice", this.seq, `the log ends here, where ${owed} must follow`);
  }

  private require(holds: unknown, problem: string): asserts holds {
    if (!holds) throw new Fault("dice", this.seq, problem);
  }

  private check(event: LoggedEvent): void {
    const kind = KINDS.get(event.type);
    if (!kind) {
      // A newer server's ruling would begin a command, as every input does.
      if (typeof event.command === "string" && !this.open && !this.owed()) this.expectDraw();
      return;
    }
    const waiting = !!this.open;
    this.checkOrder(event.type, kind);
    this.followCause(event, kind);
    this.apply(event);
    this.freeRolls.see(event, waiting);
    this.secretRolls.see(event, !!this.open, this.realDice);
    this.previous = event;
  }

  private apply(event: LoggedEvent): void {
    switch (event.type) {
      case "fight_created":
      case "options_edited":
        return void (this.realDice = event.options?.dice === "table");
      case "prompt_opened":
        return void this.realDiceAt.set(event.seq, this.realDice);
      case "rewound":
        return this.rewind(event.prompt);
      case "fight_forked":
        this.witnesses.clear();
        this.open = this.cause = this.call = undefined;
        return this.rewind(event.prompt);
      case "dice_anchored":
        return this.anchor(event);
      case "witness_enlisted":
        return this.enlist(event);
      case "witness_left":
        return void this.witnesses.delete(event.witness);
      case "draw_opened":
        return this.openDraw(event);
      case "secret_revealed":
        return this.answer(event);
      case "draw_degraded":
        return this.degrade(event);
      case "draw_revealed":
        return this.reveal(event);
      case "free_roll_called":
        return this.callFreeRoll(event);
      case "expression_called":
        return void (this.call = event);
      case "dice_rolled":
        return void this.proofs.set(event.seq, this.roll(event));
    }
  }

  /** Names what must come next, and its types, where the server has no choice. */
  private owed(): [string, string[]] | undefined {
    const { open, call } = this;
    const previous = this.previous?.type;
    if (previous === "fight_created" || previous === "fight_forked") {
      return ["an anchor", ["dice_anchored"]];
    }
    if (previous === "draw_revealed") return ["the dice of that link", ["dice_rolled"]];
    if (open?.degraded) return ["the link", ["witness_left", "draw_revealed"]];
    if (open) return silentIn(open).length ? undefined : ["the link", ["draw_revealed"]];
    if (!call) return undefined;
    if (!call.entered) return ["a draw", ["witness_left", "draw_opened", "draw_revealed"]];
    return [
      "the free roll",
      [previous === "free_roll_called" ? "dice_rolled" : "free_roll_called"],
    ];
  }

  private checkOrder(type: string, kind: string): void {
    if (type === "fight_forked") return;
    const changing = kind !== "table" || NEVER_IN_AN_OPEN_DRAW.includes(type);
    this.require(!(this.open && changing), `it is ${type}, inside the open draw ${this.open?.id}`);
    const [owed, types] = this.owed() ?? [];
    this.require(types?.includes(type) ?? true, `it is ${type}, where ${owed} must follow`);
  }

  private followCause(event: LoggedEvent, kind: string): void {
    const { type } = event;
    const answer = type === "option_chosen" && event.how !== "only_option";
    if (answer || kind === "ruling" || CALLS.includes(type)) this.expectDraw();
    else if (CLOSINGS.includes(type)) this.cause = this.dealing = undefined;
    else if (kind === "table") {
      this.dealing = undefined;
      if (!this.cause || this.open || STEPS_OF_A_DRAW.includes(type)) return;
      if (type !== "witness_left" || event.reason !== "lost") this.cause.interloper ??= event;
    }
  }

  private expectDraw(): void {
    this.cause = { seq: this.seq };
    this.dealing = undefined;
  }

  private beginDraw(): void {
    this.require(this.cause, "it begins a draw that no answer or ruling called for");
    const { seq, interloper } = this.cause;
    if (!interloper) return;
    const place = `after the choice ${seq} and before that choice's draw ${this.seq}`;
    throw new Fault("dice", interloper.seq, `it is ${interloper.type}, ${place}`);
  }

  private waiting(): OpenedDraw {
    this.require(this.open, "no draw is waiting for witnesses");
    return this.open;
  }

  private spend(link: string): void {
    this.require(!this.spent.has(link), "it reuses a link, whose dice were already known");
    this.spent.add(link);
  }

  private rewind(prompt: number): void {
    this.realDice = this.realDiceAt.get(prompt) ?? this.realDice;
  }

  private anchor({ anchor, length, reason }: EventOf<"dice_anchored">): void {
    let causes = this.chain.left ? ["restore"] : ["restore", "used_up"];
    if (this.previous?.type === "fight_created") causes = ["start"];
    if (this.previous?.type === "fight_forked") causes = ["fork"];
    this.require(causes.includes(reason), `it is an anchor without cause (${reason})`);
    this.require(isDigest(anchor) && length > 0, "it anchors no chain");
    this.spend(anchor);
    this.chain = { tip: anchor, left: length };
  }

  private enlist({ seq: id, seat, commitment }: EventOf<"witness_enlisted">): void {
    this.require(isDigest(commitment), "its commitment is no hash");
    this.witnesses.set(id, { id, seat, commitment });
  }

  private openDraw({ seq: id, hash, witnesses: listed }: EventOf<"draw_opened">): void {
    this.beginDraw();
    const witnesses = [...this.witnesses.values()];
    const pledges = (all: typeof listed) => all.map((each) => [each.id, each.commitment]);
    this.require(
      listed.length && same(pledges(listed), pledges(witnesses)),
      "it does not list just the enlisted witnesses, each with their own commitment",
    );
    this.open = { id, hash, witnesses, secrets: new Map(), degraded: false };
  }

  private answer({ witness, secret, next }: EventOf<"secret_revealed">): void {
    const draw = this.waiting();
    const pledged = silentIn(draw).find(({ id }) => id === witness);
    this.require(pledged, `the draw is not waiting for witness ${witness}`);
    const kept = isDigest(secret) && digest(secret) === pledged.commitment;
    this.require(kept, "its secret does not match the witness's commitment");
    const fresh = isDigest(next) && next !== pledged.commitment;
    this.require(fresh, "it does not commit to a new secret");
    draw.secrets.set(witness, secret);
    if (this.witnesses.has(witness)) this.witnesses.set(witness, { ...pledged, commitment: next });
  }

  private degrade({ silent }: EventOf<"draw_degraded">): void {
    const draw = this.waiting();
    const due = silentIn(draw).map(({ id }) => id);
    this.require(same(silent, due), "it does not name just the witnesses who were silent");
    draw.degraded = true;
  }

  private reveal({ seq, link, secrets }: EventOf<"draw_revealed">): void {
    const { open: opened, chain } = this;
    if (!opened) {
      this.beginDraw();
      this.require(!this.witnesses.size, "it passes over the enlisted witnesses");
    }
    const silent = opened ? silentIn(opened) : [];
    if (opened?.degraded) {
      this.require(!secrets.length, "a degraded draw must leave out every secret");
      const stayed = silent.some(({ id }) => this.witnesses.has(id));
      this.require(!stayed, "a witness who was silent has not been dropped");
    } else {
      this.require(!silent.length, "it skips a witness, and the draw is not marked degraded");
      const given = opened?.witnesses.map(({ id }) => opened.secrets.get(id)) ?? [];
      this.require(same(secrets, given), "its secrets are not all of the witnesses' own");
    }
    this.require(chain.left, "the anchored chain is used up");
    const follows = isDigest(link) && digest(link) === chain.tip;
    this.require(follows, "its link does not hash to the one before: it is skipped or made up");
    this.spend(link);
    const draw = { seq, opened, previous: chain.tip, link, seed: seedOf(link, secrets) };
    this.dealing = { draw, stream: new DiceStream(draw.seed) };
    this.chain = { tip: link, left: chain.left - 1 };
    this.open = this.cause = undefined;
  }

  private callFreeRoll(call: EventOf<"free_roll_called">): void {
    const { count, sides } = call.roll;
    const possible = 1 <= count && count <= MOST_DICE && 2 <= sides && sides <= MOST_SIDES;
    this.require(possible, "it calls for dice that a free roll cannot have");
    this.call = call;
  }

  private roll({ sides, faces, entered, purpose }: EventOf<"dice_rolled">): Proof {
    const possible = Number.isInteger(sides) && sides <= MOST_SIDES && faces.length;
    this.require(
      possible && faces.every((face) => 1 <= face && face <= sides),
      `its faces cannot come from a d${sides}`,
    );
    const proof = entered ? this.entered(faces) : this.dealt(sides, faces);
    const { call } = this;
    this.call = undefined;
    if (call?.type === "free_roll_called") {
      const { roll } = call;
      const called = [roll.count, roll.sides, roll.part ? "free_part" : "free", !call.entered];
      const matches = same([faces.length, sides, purpose, !entered], called);
      this.require(matches, "it is not the free roll that was called for");
      this.cause = this.dealing = undefined;
    } else this.require(purpose !== "free", "it is a free roll that nobody called for");
    return proof;
  }

  private entered(faces: number[]): Proof {
    this.require(this.realDice, "it is marked entered, but the fight does not use real dice");
    const { previous } = this;
    const typed = previous?.type === "option_chosen" && same(previous.faces, faces);
    const called = previous?.type === "free_roll_called";
    this.require(typed || called, "its faces are not those that were entered");
    return { level: "entered" };
  }

  private dealt(sides: number, faces: number[]): Proof {
    this.require(this.dealing, "its dice have no draw: none was made since the last input");
    const { draw, stream } = this.dealing;
    const due = stream.faces(sides, faces.length);
    const [shown, given] = [faces, due].map((each) => each.slice(0, 20).join(", "));
    this.require(same(due, faces), `it shows ${shown}, but its draw gives ${given}`);
    const level = !draw.opened ? "committed" : draw.opened.degraded ? "degraded" : "witnessed";
    return { level, draw };
  }
}
