/** Picks the weapon whose reach the board shows, and says why a foe cannot be hit with it. */
import { nameOf, useFight } from "../context/fight";
import type { ChoiceState } from "./useChoice";

export function Reach({ choice }: { choice: ChoiceState }) {
  const { state } = useFight();
  const { names, shown, pick } = choice.reach;
  if (!names.length) return null;
  const aims = Object.entries(shown?.targets ?? {}).sort(([, a], [, b]) => a.distance - b.distance);
  const picked = aims.filter(([id]) => id === (choice.draft.target ?? choice.target));
  const notes = (picked.length ? picked : aims).flatMap(
    ([id, { prevented, cover }]) =>
      prevented ?? (cover ? `${nameOf(state, id)} has cover from ${cover}.` : []),
  );
  return (
    <div class="reach-picker">
      <div class="chips targets" role="group" aria-label="Show the reach of">
        <small>Reach of</small>
        {names.map((name) => (
          <button
            key={name}
            class="chip"
            aria-pressed={name === shown?.weapon}
            onClick={() => pick(name === shown?.weapon ? "" : name)}
          >
            {name}
          </button>
        ))}
      </div>
      <small role="status" aria-label="Why not">
        {[...new Set(notes)].slice(0, 2).join(" ")}
      </small>
    </div>
  );
}
