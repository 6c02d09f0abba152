/** Draws what lies on the ground. */
import type { Wire } from "../../../../client";
import { nameOf } from "../../../context/fight";
import { centreOf, keyOf } from "./hexes";

const BLADE = "M-5 5L5-5M-4.500 0.500L-0.500 4.500";
const BUNDLE = "M-3-3h6v6h-6z";

/** Names a thing on the ground, as far as the viewer may know it. */
export function nameOfLying(state: Wire.State, { item, by, armed }: Wire.Lying): string {
  const known = state.fighters[by]?.dropped?.find((each) => each.item === item);
  return known?.name ?? `${nameOf(state, by)}'s ${armed ? "weapon" : "belonging"}`;
}

/** Draws each thing at the edge of its hex, where it shows beside whoever stands there. */
export function LyingThings({ state }: { state: Wire.State }) {
  const lying = state.lying ?? [];
  return (
    <>
      {lying.map((thing) => {
        const [x, y] = centreOf(thing.hex);
        const pile = lying.filter(({ hex }) => keyOf(hex) === keyOf(thing.hex));
        const along = 5 * Math.min(4, pile.indexOf(thing));
        return (
          <g key={thing.item} class="lying" transform={`translate(${x - 11 + along} ${y - 11})`}>
            <title>{nameOfLying(state, thing)}</title>
            <circle r="7.500" />
            <path d={thing.armed ? BLADE : BUNDLE} />
          </g>
        );
      })}
    </>
  );
}
