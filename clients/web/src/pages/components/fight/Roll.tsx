/** A roll, drawn from its verified record rather than from the server's narration. */
import type { EventOf, Level, Wire } from "../../../client";
import { toneOf, useDisplay } from "../../context/display";
import { nameOf, useFight } from "../../context/fight";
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

export function purposeOf(state: Wire.State, { fighter, purpose, detail, target }: Rolled): string {
  const what = purpose === "free" ? (detail ?? "free roll") : words(purpose);
  const against = target && target !== fighter ? ` on ${nameOf(state, target)}` : "";
  return `${nameOf(state, fighter)}: ${what}${against}`;
}

function termOf({ source, value, kind }: Wire.Modifier): string {
  if (kind !== "favour") return `${signed(value)} ${source}`;
  const many = Math.abs(value) > 1 ? ` ×${Math.abs(value)}` : "";
  return `${value > 0 ? "favour" : "slight"}${many}: ${source}`;
}

export function Dice({ roll }: { roll: Rolled }) {
  const { faces, kept, sides, total, needed, outcome } = roll;
  const display = useDisplay();
  const terms = roll.modifiers ?? [];
  const ofKind = (kind: string) => terms.filter((term) => term.kind === kind);
  const [base, ...chances] = ofKind("chance");
  const summed = typeof total === "number" && (kept.length > 1 || total !== faces[kept[0] ?? 0]);
  const notes = [
    ...ofKind("favour").map(termOf),
    ...(base ? [`${base.source} ${base.value}`, ...chances.map(termOf)] : []),
    ...(roll.seal && !roll.modifiers ? ["the other numbers are sealed"] : []),
  ];
  return (
    <span class="dice">
      {faces.map((face, index) => (
        <span key={index} class={kept.includes(index) ? "die" : "die dropped"}>
          {face}
          {!kept.includes(index) && <span class="unseen"> dropped</span>}
        </span>
      ))}
      <small>d{sides}</small>
      {ofKind("bonus").map((term, index) => (
        <span key={index}>{termOf(term)}</span>
      ))}
      {summed && <b>= {total}</b>}
      {typeof needed === "number" && <span>needs {needed}</span>}
      {outcome && <span class={`outcome tag ${toneOf(outcome, display)}`}>{phrase(outcome)}</span>}
      {notes.length > 0 && <small class="terms">{notes.join(" · ")}</small>}
    </span>
  );
}

export function RollButton({ roll }: { roll: Rolled }) {
  const { state, client, showRoll } = useFight();
  const disputed = state.disputes.some((each) => each.roll === roll.seq);
  return (
    <button class="roll" aria-haspopup="dialog" onClick={() => showRoll(roll.seq)}>
      <span class="roll-head">
        <span class="purpose">{purposeOf(state, roll)}</span>
        {disputed && <span class="tag warn">disputed</span>}
        <LevelMark level={client.proofs.get(roll.seq)?.level ?? "unproved"} />
        <small>#{roll.seq}</small>
      </span>
      <Dice roll={roll} />
    </button>
  );
}
