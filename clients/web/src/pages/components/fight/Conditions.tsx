/** Shows a fighter's conditions and other circumstances as chips, each of which explains itself. */
import { useState } from "preact/hooks";
import type { Wire } from "../../../client";
import { fieldOf } from "../../context/display";
import { type Fighter, nameOf, useFight } from "../../context/fight";
import { phrase, signed } from "../../wording";
import { describeMorale } from "../forms/morale";
import { describeEffect, explainEffect } from "./effects";

export const describeGrant = ({ source, value, kind }: Wire.Modifier) =>
  `${signed(value)}${kind === "favour" ? " favour" : ""}: ${source}`;

export function Conditions({ state, fighter }: { state: Wire.State; fighter: Fighter }) {
  const { rules, isGm } = useFight();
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
  const morale = state.control[fighter.id]?.morale;
  if (isGm && morale && !fighter.out) {
    const leader = morale.leader ? nameOf(state, morale.leader) : undefined;
    chips.set(`May ${morale.then}`, describeMorale(morale, leader));
  }
  if (state.hidden.includes(fighter.id)) {
    chips.set("Hidden sheet", "Only the GM and their player see their numbers.");
  }
  return <Chips chips={chips} effects={fighter.effects} sealed={!fighter.sheet} />;
}

/** Shows the effects that are on the whole scene. */
export function SceneEffects({ state }: { state: Wire.State }) {
  return <Chips title="On the scene" effects={state.effects} />;
}

interface ChipsProps {
  title?: string;
  /** Holds each label's meaning. */
  chips?: Map<string, string>;
  effects?: Wire.Effect[];
  sealed?: boolean;
}

export function Chips({ title, chips: others = new Map(), effects = [], sealed }: ChipsProps) {
  const [asked, setAsked] = useState<string>();
  const chips = new Map(others);
  for (const effect of effects) chips.set(describeEffect(effect), explainEffect(effect, sealed));
  if (!chips.size) return null;
  return (
    <div class="chips" role={title ? "group" : undefined} aria-label={title}>
      {title && <small>{title}</small>}
      {[...chips].map(([label, meaning]) => (
        <button
          key={label}
          class={others.has(label) ? "chip" : "chip effect"}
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
