import type { Wire } from "../../client";
import type { Fighter } from "../context/fight";

const MOST_UNFILTERED = 8;

/**
 * Picks the options to show. A long list is cut down to one target's, but keeps an action that
 * has just one target. Whatever would end one of the fighter's conditions comes first.
 */
export function arrange(
  options: Wire.Option[],
  picked: string | undefined,
  fighter: Fighter | undefined,
  display: Wire.Display,
) {
  const remedies = fighter?.conditions.map(({ name }) => display.conditions?.[name]?.remedy) ?? [];
  const isRemedy = ({ action }: Wire.Option) => remedies.includes(action);
  const isAlone = (option: Wire.Option) =>
    options.every((other) => other === option || other.action !== option.action);
  const filtered = options.filter((option) => option.target && !isAlone(option));
  const rivals = [...new Set(filtered.flatMap(({ target }) => target ?? []))];
  const many = rivals.length > 1 && options.length > MOST_UNFILTERED;
  // Were the first button's target left out, another's name would be marked above it.
  const first = options.find((option) => !isRemedy(option))?.target;
  const targets = first && !rivals.includes(first) ? [first, ...rivals] : rivals;
  const target = many ? (targets.find((id) => id === picked) ?? targets[0]) : undefined;
  const rest = options.filter(
    (option) =>
      !isRemedy(option) && (!many || !filtered.includes(option) || option.target === target),
  );
  return { targets, target, shown: [...options.filter(isRemedy), ...rest] };
}

/** Gives the label of the group that an option may be folded into. */
function menuOf({ action, target, weapon, item }: Wire.Option): string | undefined {
  if (action === "head_for") return "Head for a place";
  const handles = !target && action !== "reload" && (!!weapon || typeof item === "number");
  return handles ? "Weapons" : undefined;
}

/** Folds the options that are seldom wanted into menus, where there are two or more of a kind. */
export function fold(options: Wire.Option[], usual: string | null) {
  const menus = new Map<string | undefined, Wire.Option[]>();
  for (const option of options) {
    const label = option.id === usual ? undefined : menuOf(option);
    menus.set(label, [...(menus.get(label) ?? []), option]);
  }
  const folded = [...menus].flatMap(([label, members]) =>
    label && members.length > 1 ? { label, members } : [],
  );
  const loose = options.filter((option) => !folded.some(({ members }) => members.includes(option)));
  return { loose, menus: folded };
}
