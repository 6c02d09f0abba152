/** Reads a state through its rule set's display hints, which is all that the pages know of one. */
import type { Wire } from "../../client";
import { useFight } from "./fight";

export const useDisplay = (): Wire.Display => useFight().rules.display;

/** Reads a field that a hint names, from a state, a fighter or an event. */
export const fieldOf = <T>(holder: object, name?: string) =>
  name === undefined ? undefined : ((holder as Record<string, T | null>)[name] ?? undefined);

/** Gives the id of whoever has the turn, in a rule set that has turns. */
export const turnOf = (state: Wire.State, display: Wire.Display) =>
  fieldOf<string>(state, display.turn_order?.current);

// A free roll has these two outcomes under any rules.
const FREE_ROLL_TONES: Record<string, string> = { success: "good", failure: "bad" };

/** Gives the class that colours a roll's outcome. */
export const toneOf = (outcome: string, display: Wire.Display): string =>
  display.outcomes?.[outcome] ?? FREE_ROLL_TONES[outcome] ?? "";

/** Lists those who have had their turn in this round. After a reordering, place does not tell. */
export function haveGone(state: Wire.State, display: Wire.Display): string[] {
  const [order = [], turn] = [
    fieldOf<string[]>(state, display.turn_order?.order),
    turnOf(state, display),
  ];
  if (!turn || state.status !== "live") return [];
  const toCome = fieldOf<string[]>(state, "to_come") ?? order.slice(order.indexOf(turn));
  return order.filter((id) => id !== turn && !toCome.includes(id));
}
