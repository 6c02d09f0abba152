/**
 * Checks that a free roll has just the dice that were called for, and the total that they give.
 * It mirrors domain/haymaker/log/checkers/free_rolls.py. `DiceCheck` checks the faces themselves.
 */
import { Fault } from "./errors.js";
import { explosions, outcomeOf, poolsIn, poolText, totalOf, totalShown } from "./expressions.js";
import type { EventOf } from "./history.js";
import type { FreeRoll, LoggedEvent } from "./schema.js";

const MOST_DICE = 100;
const STARTS_A_DRAW = ["witness_left", "draw_opened", "draw_revealed"];
const NOT_AS_CALLED = "it is not the free roll that was called for";

/** Compares values as the log stores them, where a default is left out. */
const same = (a: unknown[], b: unknown[]) => JSON.stringify(a) === JSON.stringify(b);

interface Expression {
  call: EventOf<"expression_called">;
  /** The faces so far, for each pool that has been begun. */
  faces: number[][];
  /** How many dice the latest pool's explosions still call for, and how many waves it has had. */
  exploding: number;
  waves: number;
  /** Its link is revealed or its dice are real, so nothing else may come until it is done. */
  rolling: boolean;
}

export class FreeRollCheck {
  private plain?: FreeRoll;
  private expression?: Expression;
  private seq = 0;

  /** `waiting` says whether a draw was waiting for its witnesses before this event. */
  see(event: LoggedEvent, waiting: boolean): void {
    this.seq = event.seq;
    if (event.type === "fight_forked") return void (this.plain = this.expression = undefined);
    if (event.type === "free_roll_called") this.plain = event.roll;
    else if (event.type === "dice_rolled" && this.plain) {
      this.checkSum(this.plain, event);
      this.plain = undefined;
    }
    const { expression } = this;
    if (!expression) {
      this.require(!isPart(event), "it is part of a free roll that nobody called for");
      if (event.type === "expression_called") this.begin(event);
    } else if (!expression.rolling) {
      const inTurn = waiting || STARTS_A_DRAW.includes(event.type);
      this.require(inTurn, `it is ${event.type}, where a draw must follow`);
      expression.rolling = event.type === "draw_revealed";
    } else if (event.type === "dice_rolled") this.checkPart(expression, event);
    else if (event.type === "expression_rolled") {
      this.checkResult(expression, event);
      this.expression = undefined;
    } else {
      const announces = expression.call.entered && event.type === "free_roll_called";
      this.require(announces, `it is ${event.type}, in the middle of a free roll`);
    }
  }

  get unfinished(): boolean {
    return !!this.expression;
  }

  private require(holds: unknown, problem: string): asserts holds {
    if (!holds) throw new Fault("dice", this.seq, problem);
  }

  private checkSum(call: FreeRoll, roll: EventOf<"dice_rolled">): void {
    const { faces, fighter, kept, needed, outcome } = roll;
    const total = faces.reduce((sum, face) => sum + face, call.bonus ?? 0);
    const bonuses = (roll.modifiers ?? []).map(({ value }) => value);
    const called = [call.fighter, call.needed, [...faces.keys()], call.bonus ? [call.bonus] : []];
    this.require(same([fighter, needed, kept, bonuses], called), NOT_AS_CALLED);
    const adds = same([roll.total, outcome], [total, outcomeOf(total, call)]);
    this.require(adds, `it is not what its dice come to, ${total}`);
  }

  private begin(call: EventOf<"expression_called">): void {
    const dice = call.pools.reduce((sum, { count }) => sum + Math.abs(count), 0);
    this.require(1 <= dice && dice <= MOST_DICE, "it calls for dice that a free roll cannot have");
    if (typeof call.expression === "string") {
      const listed = same(poolsIn(call.expression), call.pools.map(poolText));
      this.require(listed, "its dice are not those of its expression");
    }
    this.expression = { call, faces: [], exploding: 0, waves: 0, rolling: !!call.entered };
  }

  private checkPart(expression: Expression, roll: EventOf<"dice_rolled">): void {
    const { call, faces, exploding } = expression;
    if (exploding) expression.waves += 1;
    else {
      faces.push([]);
      expression.waves = 0;
    }
    const pool = call.pools[faces.length - 1];
    const due = ["free_part", exploding || pool?.count, pool?.sides, !call.entered];
    this.require(
      same([roll.purpose, roll.faces.length, roll.sides, !roll.entered], due),
      "these are not the dice that the free roll calls for next",
    );
    this.checkSum({ count: roll.faces.length, sides: roll.sides, fighter: call.fighter }, roll);
    faces.at(-1)?.push(...roll.faces);
    expression.exploding = pool ? explosions(pool, roll.faces, expression.waves) : 0;
  }

  private checkResult({ call, faces, exploding }: Expression, roll: EventOf<"expression_rolled">) {
    const whole = !exploding && faces.length === call.pools.length;
    this.require(whole, "it leaves out some of the free roll's dice");
    this.require(same([roll.call, roll.fighter], [call.seq, call.fighter]), NOT_AS_CALLED);
    const withheld = roll.seal && typeof roll.total !== "number";
    if (typeof call.expression !== "string" || withheld) return;
    const total = totalOf(call.expression, call.pools, faces);
    const shown = totalShown(roll.working);
    const due = [total, total, outcomeOf(total, call), call.needed, !call.under];
    this.require(
      same([roll.total, shown, roll.outcome, roll.needed, !roll.under], due),
      `it is not what its dice come to, ${total}`,
    );
  }
}

function isPart(event: LoggedEvent): boolean {
  if (event.type === "dice_rolled") return event.purpose === "free_part";
  if (event.type === "free_roll_called") return !!event.roll.part;
  return event.type === "expression_rolled";
}
