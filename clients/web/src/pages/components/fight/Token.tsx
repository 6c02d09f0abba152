/** Draws a fighter's token. Each side has a shape as well as a colour. */
import type { Wire } from "../../../client";
import { type Fighter, fightersOf } from "../../context/fight";
import { initials } from "../../wording";

const COLOURS = ["blue", "red", "green", "purple", "gold", "grey"];
const SHAPES = [
  "M-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0",
  "M-7-11h14q4 0 4 4v14q0 4-4 4h-14q-4 0-4-4v-14q0-4 4-4",
  "M0-14L14 0L0 14L-14 0z",
  "M0-13L13-4L8 11H-8L-13-4z",
  "M-12-11H12V3L0 14L-12 3z",
  "M-7-11H7L13 11H-13z",
];

export const lookOf = (state: Wire.State, side: string) =>
  lookAmong(
    fightersOf(state).map((each) => each.side),
    side,
  );

export function lookAmong(all: string[], side: string): { colour: string; shape: string } {
  const sides = [...new Set(all.map((each) => each.toLowerCase()))];
  const own = side.toLowerCase();
  const spare = COLOURS.filter((colour) => !sides.includes(colour));
  const place = sides.filter((each) => !COLOURS.includes(each)).indexOf(own);
  const colour = COLOURS.includes(own) ? own : (spare[place % spare.length] ?? "grey");
  return { colour: `side-${colour}`, shape: SHAPES[sides.indexOf(own) % SHAPES.length] ?? "" };
}

interface Props {
  state: Wire.State;
  fighter: Fighter;
}

export function Token({ state, fighter }: Props) {
  const { colour, shape } = lookOf(state, fighter.side);
  return (
    <g class={`token ${colour}${fighter.out ? " out" : ""}`}>
      <path d={shape} />
      <text dy="0.35em">{initials(fighter.name)}</text>
      {fighter.out && <path class="cross" d="M-11-11L11 11M11-11L-11 11" />}
    </g>
  );
}

export function Avatar(props: Props) {
  return (
    <svg class="avatar" viewBox="-14 -14 28 28" aria-hidden="true">
      <Token {...props} />
    </svg>
  );
}
