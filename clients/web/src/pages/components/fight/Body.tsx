/** Draws where hits have landed, on the figure that the rule set describes. */
import type { Wire } from "../../../client";

interface Props {
  parts: Wire.BodyPart[];
  /** The locations that were hit, in order. */
  hits: number[];
  numbered?: boolean;
}

export function describeHits({ parts, hits }: Props): string {
  if (!hits.length) return "Not yet hit";
  const names = hits.map((at) => parts.find(({ location }) => location === at)?.name ?? `${at}`);
  const times = (name: string) => names.filter((each) => each === name).length;
  const each = [...new Set(names)].map((name) =>
    times(name) > 1 ? `${name} ×${times(name)}` : name,
  );
  return `Hit on the ${each.join(", ")}`;
}

// The styles are written for a figure of this height.
const HEIGHT = 110;

export function Body({ parts, hits, numbered }: Props) {
  const [left, top] = [Math.min(...parts.map(({ x }) => x)), Math.min(...parts.map(({ y }) => y))];
  const right = Math.max(...parts.map(({ x, width }) => x + width));
  const scale = HEIGHT / (Math.max(...parts.map(({ y, height }) => y + height)) - top);
  return (
    <svg
      class="body"
      viewBox={`-2 -2 ${(right - left) * scale + 4} ${HEIGHT + 4}`}
      role="img"
      aria-label={describeHits({ parts, hits })}
    >
      {parts.map(({ location, ...box }) => {
        const [x, y] = [(box.x - left) * scale, (box.y - top) * scale];
        const [width, height] = [box.width * scale, box.height * scale];
        const look = hits.at(-1) === location ? "hit latest" : hits.includes(location) ? "hit" : "";
        return (
          <g key={location} class={look}>
            <rect {...{ x, y, width, height }} rx="2.500" />
            {numbered && (
              <text x={x + width / 2} y={y + height / 2} dy="0.35em">
                {location}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
