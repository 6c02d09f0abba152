import type * as Wire from "./schema.js";

/** Applies an update's `changes` to a state, and leaves that state as it was. */
export function changed(state: Wire.State, changes: Record<string, unknown>): Wire.State {
  if (!changes.fighters) return { ...state, ...changes };
  const fighters = Object.assign(Object.create(null), state.fighters, changes.fighters);
  const left = Object.entries(fighters).filter(([, fighter]) => fighter !== null);
  return { ...state, ...changes, fighters: Object.fromEntries(left) } as Wire.State;
}
