/** Lists what a fighter has ready, and the weapons that are put away. */
import { fieldOf, useDisplay } from "../../context/display";
import type { Fighter } from "../../context/fight";
import { counted } from "../../wording";

interface Weapon {
  name: string;
  hands?: number;
  shots?: number | null;
}

export const weaponsOf = (fighter?: Fighter) =>
  fieldOf<Weapon[]>(fighter?.sheet ?? {}, "weapons") ?? [];

export function Arms({ fighter }: { fighter: Fighter }) {
  const gear = Object.entries(useDisplay().gear ?? {});
  const [sheet, weapons] = [fighter.sheet ?? {}, weaponsOf(fighter)];
  function named(name: string): string {
    const shots = weapons.find((each) => each.name === name)?.shots;
    const left = (shots ?? 0) - (fighter.fired?.[name] ?? 0);
    return shots ? `${name} (${left > 0 ? counted(left, "shot") : "empty"})` : name;
  }
  const natural = weapons.filter(({ hands }) => hands === 0).map(({ name }) => name);
  const held = [...(fieldOf<string[]>(sheet, "holding") ?? []), ...natural];
  const ready = [
    ...held.map(named),
    ...gear.flatMap(([field, label]) => (fieldOf(sheet, field) ? label : [])),
  ];
  const away = weapons.filter(({ name }) => !held.includes(name)).map(({ name }) => named(name));
  if (!ready.length && !away.length) return null;
  return (
    <p class="arms">
      <span class="unseen">Ready: </span>
      <b>{ready.join(", ") || "Empty hands"}</b>
      {away.length > 0 && <small> · put away: {away.join(", ")}</small>}
    </p>
  );
}
