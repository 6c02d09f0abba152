/** Where Aftermath's hits have landed. Of each pair, the odd location is drawn on the left. */
import type { EventOf } from "../../../client";

type Part = [x: number, y: number, width: number, height: number];
type Hit = EventOf<"hit_located">;

// prettier-ignore
const MIDDLE: Record<number, Part> = {
  1: [-8, 0, 16, 7], 2: [-7, 8, 14, 9], 3: [-4, 18, 8, 4], 12: [-3, 52, 6, 9],
};
// By the first location of each pair, as drawn on the right.
// prettier-ignore
const PAIRED: Record<number, Part> = {
  4: [0.5, 23, 12, 10], 6: [0.5, 34, 11, 8], 8: [0.5, 43, 10, 8], 10: [4, 52, 8, 9],
  13: [2, 62, 10, 17], 15: [3, 80, 8, 6], 17: [3, 87, 8, 16], 19: [3, 104, 12, 5],
  21: [13.5, 23, 9, 7], 23: [15, 31, 8, 11], 25: [16, 43, 7, 5], 27: [17, 49, 7, 11],
  29: [17, 61, 8, 8],
};

const PARTS: [location: number, part: Part][] = [
  ...Object.entries(MIDDLE).map(([at, part]): [number, Part] => [Number(at), part]),
  ...Object.entries(PAIRED).flatMap(([first, [x, y, width, height]]) =>
    [Number(first), Number(first) + 1].map((at): [number, Part] => [
      at,
      [at % 2 ? -x - width : x, y, width, height],
    ]),
  ),
];

export function describeHits(hits: Hit[]): string {
  const names = [...new Set(hits.map((hit) => hit.name))];
  const times = (name: string) => hits.filter((hit) => hit.name === name).length;
  return names.map((name) => (times(name) > 1 ? `${name} ×${times(name)}` : name)).join(", ");
}

export function Body({ hits, numbered }: { hits: Hit[]; numbered?: boolean }) {
  const label = hits.length ? `Hit on the ${describeHits(hits)}` : "Not yet hit";
  return (
    <svg class="body" viewBox="-27 -2 54 113" role="img" aria-label={label}>
      {PARTS.map(([at, [x, y, width, height]]) => {
        const hit = hits.some((each) => each.location === at);
        return (
          <g key={at} class={hit ? (hits.at(-1)?.location === at ? "hit latest" : "hit") : ""}>
            <rect {...{ x, y, width, height }} rx="2.500" />
            {numbered && (
              <text x={x + width / 2} y={y + height / 2} dy="0.35em">
                {at}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
