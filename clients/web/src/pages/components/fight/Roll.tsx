/** Draws a roll from its verified record rather than from the server's narration. */
import type { EventOf, Level, Wire } from "../../../client";
import { toneOf, useDisplay } from "../../context/display";
import { type Fight, nameOf, seatName, useFight } from "../../context/fight";
import { phrase, signed, words } from "../../wording";

export type Rolled = EventOf<"dice_rolled">;

export const LEVELS: Record<Level, { mark: string; tone: string; means: string }> = {
  witnessed: {
    mark: "✓",
    tone: "good",
    means:
      "Players added secrets of their own. To each of them it is proved that nobody chose or foresaw the dice.",
  },
  committed: {
    mark: "◆",
    tone: "",
    means:
      "The dice were fixed before the action was declared, though the host could have looked ahead.",
  },
  degraded: {
    mark: "!",
    tone: "warn",
    means: "A witness did not answer, so the host knew this result and could have preferred it.",
  },
  entered: {
    mark: "✎",
    tone: "",
    means: "Typed in from real dice. Only the record of them is protected.",
  },
  sealed: {
    mark: "…",
    tone: "",
    means: "A secret roll. The server was committed to its dice, which are checked once unsealed.",
  },
  unproved: {
    mark: "✕",
    tone: "bad",
    means: "It comes at or after a fault in the dice, so nothing is proved.",
  },
};

export const LevelMark = ({ level }: { level: Level }) => (
  <span class={`level ${LEVELS[level].tone}`}>
    <span aria-hidden="true">{LEVELS[level].mark}</span> {level}
  </span>
);

/** Shows a roll's grade of proof, once the check of the log has come to it. */
export function RollLevel({ seq }: { seq: number }) {
  const { client } = useFight();
  if (client.checking) return <span class="level">not checked yet</span>;
  return <LevelMark level={client.proofs.get(seq)?.level ?? "unproved"} />;
}

/** Finds the event that called for a free roll. It says who called, and what for. */
export function callOf({ client }: Fight, roll: Rolled) {
  if (roll.purpose !== "free" && roll.purpose !== "free_part") return undefined;
  const type = roll.purpose === "free" ? "free_roll_called" : "expression_called";
  for (let seq = roll.seq; seq > client.history.skipped; seq--) {
    const event = client.history.at(seq);
    if (event?.type === type) return event;
  }
}

export function purposeOf(fight: Fight, roll: Rolled): string {
  const { state } = fight;
  const { fighter, purpose, detail, target } = roll;
  const call = callOf(fight, roll);
  if (call) {
    const who = fighter || call.by === "gm" ? nameOf(state, fighter) : seatName(state, call.by);
    if (call.type === "free_roll_called") return `${who}: ${detail ?? "free roll"}`;
    const dice = call.expression ? ` (dice for ${call.expression})` : "";
    return `${who}: ${call.label ?? "free roll"}${dice}`;
  }
  const against =
    target && target !== fighter
      ? ` ${purpose === "shoot" ? "at" : "on"} ${nameOf(state, target)}`
      : "";
  return `${nameOf(state, fighter)}: ${words(purpose)}${against}`;
}

function termOf({ source, value, kind }: Wire.Modifier): string {
  if (kind !== "favour") return `${signed(value)} ${source}`;
  const many = Math.abs(value) > 1 ? ` ×${Math.abs(value)}` : "";
  return `${value > 0 ? "favour" : "slight"}${many}: ${source}`;
}

const FUDGE_FACES = ["−", "0", "+"];
// An old fight logs no steps after a roll, so the server works them out for its narration.
const WORKED_OUT = /^.* Worked out: (.*)\.$/;

export function Dice({ roll }: { roll: Rolled }) {
  const { faces, kept, sides, total, needed, outcome } = roll;
  const display = useDisplay();
  const call = callOf(useFight(), roll);
  const terms = roll.modifiers ?? [];
  const ofKind = (kind: string) => terms.filter((term) => term.kind === kind);
  const [base, ...chances] = ofKind("chance");
  const bonuses = ofKind("bonus");
  const under = !!base || (call?.type === "free_roll_called" && call.roll.under);
  const pools = call?.type === "expression_called" ? call.pools : [];
  const alike = pools.filter((pool) => pool.sides === sides);
  const fudge = alike.length > 0 && alike.every((pool) => pool.fudge);
  const added = [...kept.map((index) => faces[index] ?? 0), ...bonuses.map(({ value }) => value)];
  const sum = added.reduce((a, b) => a + b, 0);
  const summed = typeof total === "number" && !pools.length && added.length > 1;
  const chance = base && [`${base.source} ${base.value}`, ...chances.map(termOf)].join(" ");
  const notes = [
    ...ofKind("favour").map(termOf),
    chance && (chances.length ? `${chance} = ${needed}` : chance),
    !call && roll.detail && roll.narration?.match(WORKED_OUT)?.[1],
    !call && roll.detail,
    roll.seal && !roll.modifiers && "the other numbers are sealed",
  ].filter(Boolean);
  return (
    <span class="dice">
      {faces.map((face, index) => (
        <span key={index} class={kept.includes(index) ? "die" : "die dropped"}>
          {fudge ? FUDGE_FACES[face - 1] : face}
          {!kept.includes(index) && <span class="unseen"> dropped</span>}
        </span>
      ))}
      <small>d{fudge ? "F" : sides}</small>
      {bonuses.map((term, index) => (
        <span key={index}>{termOf(term)}</span>
      ))}
      {summed && <b>= {sum === total ? total : `${sum}, raised to ${total}`}</b>}
      {typeof needed === "number" && (
        <span>
          needs {needed} or {under ? "less" : "more"}
        </span>
      )}
      {outcome && <span class={`outcome tag ${toneOf(outcome, display)}`}>{phrase(outcome)}</span>}
      {notes.length > 0 && <small class="terms">{notes.join(" · ")}</small>}
    </span>
  );
}

export function RollButton({ roll, earlier }: { roll: Rolled; earlier?: boolean }) {
  const fight = useFight();
  const { state, showRoll } = fight;
  const disputed = state.disputes.some((each) => each.roll === roll.seq);
  return (
    <button class="roll" aria-haspopup="dialog" onClick={() => showRoll(roll.seq)}>
      <span class="roll-head">
        {earlier && <span class="tag">earlier</span>}
        <span class="purpose">{purposeOf(fight, roll)}</span>
        {disputed && <span class="tag warn">disputed</span>}
        <RollLevel seq={roll.seq} />
        <small>#{roll.seq}</small>
      </span>
      <Dice roll={roll} />
    </button>
  );
}
