/** Puts effects into words. */
import type { Wire } from "../../../client";
import { counted, signed } from "../../wording";

/** Says what an effect does, such as "−1, 1d4 damage a round". A mere label does nothing. */
export function workings({ modifier, favour, damage, kind }: Wire.Effect): string {
  return [
    modifier && signed(modifier),
    favour && counted(Math.abs(favour), favour > 0 ? "favour" : "slight"),
    damage && `${damage} ${kind ? `${kind} ` : ""}damage a round`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Gives an effect's name with what it does, and the rounds that it has left. */
export function describeEffect(effect: Wire.Effect, roundsAre = " left"): string {
  const does = workings(effect);
  const left = effect.rounds ? ` · ${counted(effect.rounds, "round")}${roundsAre}` : "";
  return `${effect.name}${does && `: ${does}`}${left}`;
}

/** Explains an effect in full sentences. Where it is `sealed`, its numbers are unknown. */
export function explainEffect(effect: Wire.Effect, sealed = false): string {
  const { modifier, favour, damage, rounds } = effect;
  return [
    (modifier || favour) && `Every check takes ${workings({ ...effect, damage: null })}.`,
    damage && "Its damage is rolled once a round, and armour does not stop it.",
    !workings(effect) &&
      (sealed ? "Any numbers that it has are sealed." : "It changes no number by itself."),
    rounds ? `It lasts ${counted(rounds, "more round")}.` : "It lasts until the GM lifts it.",
  ]
    .filter(Boolean)
    .join(" ");
}
