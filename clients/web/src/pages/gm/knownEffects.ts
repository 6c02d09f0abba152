/** Remembers the effects that the GM has used, in this fight and in this browser's earlier ones. */
import { useEffect } from "preact/hooks";
import type { Wire } from "../../client";
import { useFight } from "../context/fight";
import { browserStorage } from "../storage";

const MOST_KEPT = 24;

const sameName = (a: Wire.Effect, b: Wire.Effect) => a.name.toLowerCase() === b.name.toLowerCase();

/** Keeps the first effect of each name. */
const distinct = (effects: Wire.Effect[]) =>
  effects.filter((effect, place) => effects.findIndex((each) => sameName(each, effect)) === place);

function effectIn(event: Wire.LoggedEvent): Wire.Effect[] {
  if (event.type === "effect_prepared") return [event.effect];
  if (event.type !== "effect_applied") return [];
  const { name, rounds, modifier, favour, damage, kind } = event;
  return [{ name, rounds, modifier, favour, damage, kind }];
}

/** Lists this fight's effects and then the earlier ones, each as it was last given. */
export function useKnownEffects(): Wire.Effect[] {
  const { client, rules } = useFight();
  const key = `effects:${rules.id}`;
  const here = distinct(client.history.events.flatMap(effectIn).reverse());
  const known = distinct([...here, ...(browserStorage.read<Wire.Effect[]>(key) ?? [])]);
  const kept = JSON.stringify(known.slice(0, MOST_KEPT));
  useEffect(() => browserStorage.write(key, JSON.parse(kept)), [key, kept]);
  // In order of name, none moves under the finger when another is used.
  const byName = (effects: Wire.Effect[]) => effects.sort((a, b) => a.name.localeCompare(b.name));
  return [...byName(known.slice(0, here.length)), ...byName(known.slice(here.length))];
}
