/** Draws the ground. Each kind of terrain has a mark of its own, so that none depends on colour. */
import { useMemo } from "preact/hooks";
import type { Wire } from "../../../client";
import type { Hex } from "../../context/fight";
import { centreOf, distance, outline, within } from "../fight/board/hexes";
import { type Look, lookOfCell, toCells, toPatches } from "./cells";

const FRAME = "m-8 11v-22h16v22";

/** Each is a path that starts from the centre of a hex. */
const MARKS: Record<Look, string> = {
  wall: "m-17-5h34m-34 10h34m-17-10v10m-9-20v10m18-10v10m-18 10v10m18-10v10",
  obstacle: "m-10-10h20v20h-20zl20 20m0-20l-20 20",
  door: `${FRAME}zm11-11h2`,
  open: `${FRAME}m-16-22l8 5v22l-8-5z`,
  locked: "m-8-2h16v13h-16zm3 0v-4a5 5 0 0 1 10 0v4m-5 5v3",
  rough: "m-11-4l3-5l3 5m7-2l3-5l3 5m-13 14l3-5l3 5m4-3l3-5l3 5m-25 1l2-4l2 4",
  exit: "m-1-10h-9v20h9m-3-10h15m-6-6l6 6l-6 6",
};
const LONGEST_LABEL = 18;

function Patch({ look, hexes }: { look: Look; hexes: Hex[] }) {
  const marks = hexes.map((hex) => `M${centreOf(hex).join(" ")}${MARKS[look]}`);
  return (
    <g class={`terrain ${look}`}>
      <path d={hexes.map(outline).join("")} />
      <path class="mark" d={marks.join("")} />
    </g>
  );
}

export function Ground({ radius }: { radius: number }) {
  return <path class="ground" d={useMemo(() => within(radius).map(outline).join(""), [radius])} />;
}

export function Terrain({ features }: { features: Wire.Feature[] }) {
  const looks = [...new Set(features.map(lookOfCell))];
  return (
    <>
      {looks.map((look) => (
        <Patch
          key={look}
          look={look}
          hexes={features.flatMap((each) => (lookOfCell(each) === look ? each.hexes : []))}
        />
      ))}
    </>
  );
}

/** Writes each label once on each of its patches. `scale` is the pixels to a unit of the board. */
export function Labels({ features, scale }: { features: Wire.Feature[]; scale: number }) {
  const patches = useMemo(
    () => toPatches(toCells(features.filter(({ label }) => label))),
    [features],
  );
  const size = Math.min(20, Math.max(9, 10 / scale));
  const written: { text: string; x: number; y: number; width: number }[] = [];
  for (const { label, hexes } of patches) {
    const letters = [...(label ?? "")];
    const text =
      letters.slice(0, LONGEST_LABEL).join("") + (letters.length > LONGEST_LABEL ? "…" : "");
    const [[x, middle], width] = [centreOf(middleOf(hexes)), 0.6 * size * text.length];
    const isClear = (y: number) =>
      written.every(
        (other) =>
          Math.abs(other.y - y) > size || Math.abs(other.x - x) > (other.width + width) / 2,
      );
    // One that has no room below its hex or above is left out. A tap still tells it.
    const y = [middle + 10 + size / 2, middle - 10 - size / 2].find(isClear);
    if (y !== undefined) written.push({ text, x, y, width });
  }
  return (
    <g class="labels" font-size={size}>
      {written.map(({ text, x, y }) => (
        <text key={`${x} ${y}`} x={x} y={y} dy="0.35em">
          {text}
        </text>
      ))}
    </g>
  );
}

function middleOf(hexes: Hex[]): Hex {
  const mean = (axis: 0 | 1) => hexes.reduce((sum, hex) => sum + hex[axis], 0) / hexes.length;
  const middle: Hex = [mean(0), mean(1)];
  return hexes.reduce((best, hex) => (distance(hex, middle) < distance(best, middle) ? hex : best));
}

export function Swatch({ look }: { look: Look }) {
  return (
    <svg class="swatch" viewBox="-20 -20 40 40" aria-hidden="true">
      <Patch look={look} hexes={[[0, 0]]} />
    </svg>
  );
}
