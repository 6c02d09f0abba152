/** Asks for a bot's morale, and writes one as the server reads it. */
import type { Wire } from "../../../client";
import type { Field, Values } from "./fields";

type Morale = Wire.Morale | Wire.MoraleForm;

const HURT = "badly_hurt";

/** Lists the fields. A morale that came from a file as a sentence is edited as one. */
export function moraleFields(given?: Morale | string | null): Field[] {
  if (typeof given === "string") {
    const hint = "Such as: flee when badly hurt or Chief is down";
    return [{ name: "morale", label: "Morale", initial: given, hint, wide: true }];
  }
  return [
    {
      name: "morale.then",
      label: "When morale breaks",
      initial: given?.then,
      choices: [
        ["", "It never does"],
        ["yield", "Yield"],
        ["flee", "Flee"],
      ],
    },
    {
      name: "morale",
      label: "It breaks if this leader falls",
      initial: given?.leader,
      placeholder: "A fighter's name",
    },
    {
      name: `morale.${HURT}`,
      label: "It breaks when badly hurt",
      kind: "switch",
      initial: given?.badly_hurt ?? !given?.leader,
    },
  ];
}

/** Makes the morale from the values of those fields. */
export function moraleFrom(values: Values): Wire.Entrant["morale"] {
  const [then, text] = [values["morale.then"], values.morale as string | undefined];
  if (!(`morale.${HURT}` in values)) return text ?? null;
  if (!then && text) throw new Error("A bot that has a leader must be told to yield or to flee");
  const badly_hurt = !!values[`morale.${HURT}`];
  return then ? { then: then as Morale["then"], badly_hurt, leader: text } : null;
}

/** Tells a morale in a sentence, given its leader's name. */
export function describeMorale({ then, badly_hurt }: Wire.Morale, leader?: string): string {
  const causes = [badly_hurt && "badly hurt", leader && `${leader} is down`].filter(Boolean);
  return `This bot will ${then} when ${causes.join(", or when ")}.`;
}
