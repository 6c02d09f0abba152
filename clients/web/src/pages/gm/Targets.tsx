/** Lets the GM pick whom a ruling is about: some fighters, a whole side, or the scene. */
import { useEffect } from "preact/hooks";
import type { Values } from "../components/forms/fields";
import { useDraft } from "../context/drafts";
import { type Fighter, fightersOf, useFight } from "../context/fight";
import { counted } from "../wording";

/** No fighter can have this id. */
export const SCENE = "@scene";

const MOST_NAMED = 3;

export function listed(fighters: Fighter[]): string {
  if (fighters.length > MOST_NAMED) return counted(fighters.length, "fighter");
  return new Intl.ListFormat("en-GB").format(fighters.map(({ name }) => name));
}

interface Props {
  picked: string[];
  onPick(picked: string[]): void;
  /** Offers the whole scene, in place of any fighters. */
  scene?: boolean;
}

export function Targets({ picked, onPick, scene }: Props) {
  const { state } = useFight();
  const all = fightersOf(state).filter(({ id, out }) => out !== "removed" || picked.includes(id));
  const sides = new Map<string, string[]>();
  for (const { id, side, out } of all) if (!out) sides.set(side, [...(sides.get(side) ?? []), id]);

  /** Draws a chip. A side's replaces the selection, and a fighter's adds or removes them. */
  function chip(label: string, ids: string[], alone: boolean) {
    const pressed = ids.every((id) => picked.includes(id));
    const others = picked.filter((id) => id !== SCENE && !ids.includes(id));
    return (
      <button
        key={ids.join()}
        type="button"
        class="chip"
        aria-pressed={pressed}
        onClick={() => onPick(pressed ? others : alone ? ids : [...others, ...ids])}
      >
        {label}
      </button>
    );
  }
  return (
    <div class="chips picks" role="group" aria-label="Who">
      {scene && chip("The whole scene", [SCENE], true)}
      {[...sides].map(([side, ids]) => ids.length > 1 && chip(`All of ${side}`, ids, true))}
      {all.map(({ id, name }) => chip(name, [id], false))}
    </div>
  );
}

/** Holds whom the rulings are about: the picked fighter, unless the GM has chosen others. */
export function useGroup(fighter: Fighter) {
  const { state, rules } = useFight();
  const [kept, setKept] = useDraft<{ around?: string; ids: string[] }>("group", { ids: [] });
  const ids = kept.around === fighter.id ? kept.ids : [fighter.id];
  const fighters = ids.flatMap((id) => state.fighters[id] ?? []);
  const usual = fighters.length === 1 && fighters[0] === fighter;
  useEffect(() => {
    if (kept.around && kept.around !== fighter.id) setKept(undefined);
  });
  return {
    fighters,
    picker: rules.takes_effects && (
      <Targets picked={ids} onPick={(ids) => setKept({ around: fighter.id, ids })} />
    ),
    /** Gives a form its button, which names anyone but the picked fighter alone. */
    button: (submit: string, whom = fighters) => ({
      draft: submit,
      submit: usual || !whom.length ? submit : `${submit}: ${listed(whom)}`,
    }),
    shape(values: Values, whom = fighters) {
      if (!whom.length) throw new Error("Pick at least one fighter");
      return { ...values, fighters: whom.map(({ id }) => id) };
    },
  };
}

export interface GroupProps {
  group: ReturnType<typeof useGroup>;
}
