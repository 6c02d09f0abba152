/** Draws a secret roll: all of it for those who may read it, and for others that it was made. */
import type { EventOf } from "../../../client";
import { toneOf, useDisplay } from "../../context/display";
import { type Fight, nameOf, seatName, useFight } from "../../context/fight";
import { phrase } from "../../wording";
import { RollLevel } from "./Roll";

type Rolled = EventOf<"secret_rolled">;

export function secretPurposeOf({ state }: Fight, { seat, fighter, label }: Rolled): string {
  const who = seat === "gm" ? "The GM" : seatName(state, seat);
  const whose = fighter && nameOf(state, fighter) !== who ? ` for ${nameOf(state, fighter)}` : "";
  return `${who}: secret roll${whose}${label ? ` (${label})` : ""}`;
}

export function SecretDice({ roll }: { roll: Rolled }) {
  const { throws, working, needed, under, outcome } = roll;
  const display = useDisplay();
  if (!throws) return <small>Its dice are sealed.</small>;
  return (
    <span class="dice">
      <b>{working}</b>
      {typeof needed === "number" && (
        <span>
          needs {needed} or {under ? "less" : "more"}
        </span>
      )}
      {outcome && <span class={`outcome tag ${toneOf(outcome, display)}`}>{phrase(outcome)}</span>}
    </span>
  );
}

export function SecretRollButton({ roll }: { roll: Rolled }) {
  const fight = useFight();
  const { state, showRoll } = fight;
  return (
    <button class="roll secret" aria-haspopup="dialog" onClick={() => showRoll(roll.seq)}>
      <span class="roll-head">
        <span class="purpose">{secretPurposeOf(fight, roll)}</span>
        {state.disputes.some((each) => each.roll === roll.seq) && (
          <span class="tag warn">disputed</span>
        )}
        <RollLevel seq={roll.seq} />
        <small>#{roll.seq}</small>
      </span>
      <SecretDice roll={roll} />
    </button>
  );
}
