/** Checks that every die follows from its draw, and that no link or witness was skipped. */
import { digest } from "./bytes.js";
import { DiceStream, seedOf } from "./dice.js";
import { Fault } from "./errors.js";
import { type EventOf, isTableEvent } from "./history.js";
import type { LoggedEvent, RollEntry } from "./schema.js";

export type Level = RollEntry["level"];

export interface Pledged {
  id: number;
  seat: string;
  commitment: string;
}

export interface OpenedDraw {
  id: number;
  hash: string;
  witnesses: Pledged[];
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

const MOST_SIDES = 1000;
const CALLS = ["free_roll_called", "expression_called"];
const CLOSINGS = ["prompt_opened", "fight_ended", "expression_rolled"];
const OUTSIDE_DRAWS = ["rewound", "dice_anchored", "draw_opened", ...CALLS];
const PLAY_OUTSIDE_DRAWS = ["option_chosen", "prompt_opened", "dice_rolled", "fight_ended"];

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export class DiceCheck {
  /** By the roll's number. From the first fault on, each is `unproved`. */
  readonly proofs = new Map<number, Proof>();
  readonly witnesses = new Map<number, Pledged>();
  open?: OpenedDraw;
  fault?: Fault;

  private chain?: { tip: string; left: number };
  private spent = new Set<string>();
  private dealing?: { draw: RevealedDraw; stream: DiceStream };
  /** An input is in the log, and nothing that could bend its dice has come since. */
  private called = false;
  private previous?: LoggedEvent;
  private seq = 0;

  see(event: LoggedEvent): void {
    this.seq = event.seq;
    try {
      if (!this.fault) this.follow(event);
    } catch (error) {
      this.fault =
        error instanceof Fault ? error : new Fault("dice", event.seq, "it cannot be read");
    }
    if (this.fault && event.type === "dice_rolled") {
      this.proofs.set(event.seq, { level: "unproved" });
    }
    this.previous = event;
  }

  private require(holds: unknown, problem: string): asserts holds {
    if (!holds) throw new Fault("dice", this.seq, problem);
  }

  private follow(event: LoggedEvent): void {
    const { type } = event;
    const input = type === "option_chosen" ? !!event.prompt : !!event.by && !isTableEvent(event);
    const changing = input || OUTSIDE_DRAWS.includes(type) || PLAY_OUTSIDE_DRAWS.includes(type);
    this.require(!(this.open && changing), `it is ${type}, inside an open draw`);
    this.require(
      this.previous?.type !== "draw_revealed" || type === "dice_rolled",
      "a link was revealed, and no dice came of it",
    );
    const closing = CLOSINGS.includes(type);
    if (type !== "dice_rolled" && (input || closing || isTableEvent(event))) {
      this.dealing = undefined;
    }
    if (input || CALLS.includes(type)) this.called = true;
    else if (closing) this.called = false;

    if (type === "dice_rolled") this.proofs.set(event.seq, this.roll(event));
    else if (type === "dice_anchored") this.anchor(event);
    else if (type === "draw_opened") this.openDraw(event);
    else if (type === "secret_revealed") this.answer(event);
    else if (type === "draw_degraded") this.waiting().degraded = true;
    else if (type === "draw_revealed") this.reveal(event);
    else if (type === "witness_left") this.witnesses.delete(event.witness);
    else if (type === "witness_enlisted") {
      const { seq: id, seat, commitment } = event;
      this.witnesses.set(id, { id, seat, commitment });
      this.called = false;
    } else if (type === "fight_forked") {
      this.witnesses.clear();
      this.open = this.chain = undefined;
    }
  }

  private anchor({ anchor, length, reason }: EventOf<"dice_anchored">): void {
    const caused = !this.chain?.left || reason === "restore";
    this.require(caused, "the server changed its chain of dice without cause");
    this.spend(anchor);
    this.chain = { tip: anchor, left: length };
    this.called = false;
  }

  private spend(link: string): void {
    this.require(!this.spent.has(link), "it reuses a link, whose dice were already known");
    this.spent.add(link);
  }

  private begin(): void {
    this.require(this.called, "it begins a draw that no choice or ruling had just called for");
    this.called = false;
  }

  private waiting(): OpenedDraw {
    this.require(this.open, "no draw is waiting for witnesses");
    return this.open;
  }

  private openDraw({ seq: id, hash, witnesses: listed }: EventOf<"draw_opened">): void {
    this.begin();
    const witnesses = [...this.witnesses.values()];
    const pledges = (all: typeof listed) => all.map((each) => [each.id, each.commitment]);
    this.require(
      listed.length && same(pledges(listed), pledges(witnesses)),
      "it does not list just the enlisted witnesses, each with their own commitment",
    );
    this.open = { id, hash, witnesses, secrets: new Map(), degraded: false };
  }

  private answer({ witness, secret, next }: EventOf<"secret_revealed">): void {
    const { witnesses, secrets } = this.waiting();
    const pledged = witnesses.find((each) => each.id === witness);
    this.require(pledged && !secrets.has(witness), `the draw does not await witness ${witness}`);
    const kept = secret.length === 64 && digest(secret) === pledged.commitment;
    this.require(kept, "its secret does not match the witness's commitment");
    this.require(next !== pledged.commitment, "it does not commit to a new secret");
    secrets.set(witness, secret);
    if (this.witnesses.has(witness)) this.witnesses.set(witness, { ...pledged, commitment: next });
  }

  private reveal({ seq, link, secrets }: EventOf<"draw_revealed">): void {
    const { open: opened, chain } = this;
    if (!opened) {
      this.begin();
      this.require(!this.witnesses.size, "it passes over the enlisted witnesses");
    }
    const given = opened?.witnesses.map((each) => opened.secrets.get(each.id)) ?? [];
    this.require(
      opened?.degraded ? given.includes(undefined) : !given.includes(undefined),
      "whether it is degraded does not follow from who answered",
    );
    this.require(same(secrets, opened?.degraded ? [] : given), "its secrets are not those due");
    this.require(chain?.left, "no anchored chain is left for it");
    const follows = link.length === 64 && digest(link) === chain.tip;
    this.require(follows, "its link does not hash to the one before: it is skipped or made up");
    this.spend(link);
    const draw = { seq, opened, previous: chain.tip, link, seed: seedOf(link, secrets) };
    this.dealing = { draw, stream: new DiceStream(draw.seed) };
    this.chain = { tip: link, left: chain.left - 1 };
    this.open = undefined;
  }

  private roll({ sides, faces, entered, purpose }: EventOf<"dice_rolled">): Proof {
    const possible = Number.isInteger(sides) && sides <= MOST_SIDES && faces.length;
    this.require(
      possible && faces.every((face) => 1 <= face && face <= sides),
      `its faces cannot come from a d${sides}`,
    );
    const { previous, dealing } = this;
    if (purpose === "free") this.dealing = undefined;
    if (entered) {
      const typed = previous?.type === "option_chosen" && same(previous.faces, faces);
      const called = previous?.type === "free_roll_called" && previous.entered;
      this.require(typed || called, "its faces are not those that were entered");
      return { level: "entered" };
    }
    this.require(dealing, "its dice have no draw: none was made since the last input");
    const { draw, stream } = dealing;
    const due = stream.faces(sides, faces.length);
    const problem = `it shows ${faces.join(", ")}, but its draw gives ${due.join(", ")}`;
    this.require(same(due, faces), problem);
    const level = !draw.opened ? "committed" : draw.opened.degraded ? "degraded" : "witnessed";
    return { level, draw };
  }
}
