/** Describes what a form asks about an effect. */
import type { Wire } from "../../../client";
import { choicesOf, type Field } from "./fields";

export function effectFields({ grants, wound_kinds }: Wire.RuleSetDescription): Field[] {
  const fields: (Field | false)[] = [
    { name: "name", label: "Effect", required: true, wide: true, placeholder: "Such as Poison" },
    grants.includes("modifier") && {
      name: "modifier",
      label: "Modifier",
      kind: "integer",
      hint: "On every check",
    },
    grants.includes("favour") && {
      name: "favour",
      label: "Favour",
      kind: "integer",
      hint: "−1 is a slight",
    },
    { name: "damage", label: "Damage a round", hint: "Such as 1d4; past armour" },
    wound_kinds.length > 1 && {
      name: "kind",
      label: "Kind of damage",
      choices: [["", "The usual"], ...choicesOf(wound_kinds)],
    },
    { name: "rounds", label: "Rounds", kind: "integer", min: 1, hint: "Blank is until lifted" },
  ];
  return fields.filter((field) => !!field);
}
