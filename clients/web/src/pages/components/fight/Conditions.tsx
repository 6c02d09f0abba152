/** Shows a fighter's conditions and other circumstances as chips, each of which explains itself. */
import { useState } from "preact/hooks";
import type { Wire } from "../../../client";
import { fieldOf } from "../../context/display";
import { type Fighter, nameOf, useFight } from "../../context/fight";
import { phrase, signed } from "../../wording";

export const describeGrant = ({ source, value, kind }: Wire.Modifier) =>
  `${signed(value)}${kind === "favour" ? " favour" : ""}: ${source}`;

export function Conditions({ state, fighter }: { state: Wire.State; fighter: Fighter }) {
  const { rules } = useFight();
  const [asked, setAsked] = useState<string>();
  const chips = new Map<string, string>();
  for (const { name, source, until } of fighter.conditions) {
    const kind = rules.conditions.find((each) => each.id === name);
    const preposition = rules.display.conditions?.[name]?.preposition ?? "by";
    const tie = source ? ` ${preposition} ${nameOf(state, source)}` : "";
    const end = until ? ` It ends in ${rules.display.round_name?.toLowerCase()} ${until}.` : "";
    chips.set(
      (kind?.name ?? phrase(name)) + tie,
      (kind?.text ?? "They are out of the fight.") + end,
    );
  }
  const grants = fighter.granted.map(describeGrant);
  for (const label of grants) {
    const times = grants.filter((each) => each === label).length;
    chips.set(
      times > 1 ? `${label} ×${times}` : label,
      "The GM has granted this for their next check.",
    );
  }
  for (const { field, value, label, text } of rules.display.flags ?? []) {
    if (!fighter.out && fieldOf(fighter, field) === value) chips.set(label, text);
  }
  if (state.hidden.includes(fighter.id)) {
    chips.set("Hidden sheet", "Only the GM and their player see their numbers.");
  }
  if (!chips.size) return null;
  return (
    <div class="chips">
      {[...chips].map(([label, meaning]) => (
        <button
          key={label}
          class="chip"
          title={meaning}
          aria-expanded={asked === label}
          onClick={() => setAsked(asked === label ? undefined : label)}
        >
          {label}
        </button>
      ))}
      {asked && chips.has(asked) && <p class="meaning">{chips.get(asked)}</p>}
    </div>
  );
}
