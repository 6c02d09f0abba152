/** Does the geometry of pointy-topped hexes, in the server's axial coordinates. */
import type { Hex } from "../../../context/fight";

/** From a hex's centre to a corner, in the board's own units. */
export const SIZE = 20;
const WIDTH = SIZE * Math.sqrt(3);

/** By facing, which turns anticlockwise from the east. */
export const COMPASS = ["east", "north-east", "north-west", "west", "south-west", "south-east"];

export const centreOf = ([q, r]: Hex): Hex => [WIDTH * (q + r / 2), SIZE * 1.5 * r];

export const keyOf = ([q, r]: Hex) => `${q}, ${r}`;

export function distance([q1, r1]: Hex, [q2, r2]: Hex): number {
  const [q, r] = [q1 - q2, r1 - r2];
  return (Math.abs(q) + Math.abs(r) + Math.abs(q + r)) / 2;
}

export function bearing(from: Hex, to: Hex): string {
  const [x, y] = centreOf([to[0] - from[0], to[1] - from[1]]);
  if (x === 0) return y < 0 ? "north" : "south";
  return COMPASS[(Math.round(Math.atan2(-y, x) / (Math.PI / 3)) + 6) % 6] ?? "";
}

export function within(radius: number): Hex[] {
  const span = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
  const square = span.flatMap((q) => span.map((r): Hex => [q, r]));
  return square.filter((hex) => distance(hex, [0, 0]) <= radius);
}

export function outline(hex: Hex): string {
  const [x, y] = centreOf(hex);
  const [side, half] = [SIZE - 0.9, (WIDTH - 1.56) / 2];
  const rise = side / 2;
  const corners = `l${half} ${rise}v${side}l${-half} ${rise}l${-half} ${-rise}v${-side}z`;
  return `M${x.toFixed(1)} ${y - side}${corners}`;
}

export type Box = [left: number, top: number, width: number, height: number];

/** Gives a view box that holds these hexes, with so many hexes to spare on each side. */
export function framing(hexes: Hex[], spare: number): Box {
  const centres = (hexes.length ? hexes : [[0, 0] as Hex]).map(centreOf);
  const [xs, ys] = [centres.map(([x]) => x), centres.map(([, y]) => y)];
  const pad = SIZE + spare * WIDTH;
  const [left, top] = [Math.min(...xs) - pad, Math.min(...ys) - pad];
  return [left, top, Math.max(...xs) + pad - left, Math.max(...ys) + pad - top];
}

export const encloses = ([left, top, width, height]: Box, [x, y, across, down]: Box) =>
  left <= x && top <= y && x + across <= left + width && y + down <= top + height;

export const hexOf = (key: string) => key.split(",").map(Number) as Hex;

const STEPS: Hex[] = [
  [1, 0],
  [1, -1],
  [0, -1],
  [-1, 0],
  [-1, 1],
  [0, 1],
];

export const neighbours = ([q, r]: Hex) => STEPS.map(([dq, dr]): Hex => [q + dq, r + dr]);

/** Gives the six corners of a board. */
export const rim = (radius: number) => STEPS.map(([q, r]): Hex => [q * radius, r * radius]);

/** Finds the hex that holds a point whose coordinates need not be whole. */
function rounded([q, r]: Hex): Hex {
  const [x, y] = centreOf([q, r]);
  const gap = (hex: Hex) => Math.hypot(centreOf(hex)[0] - x, centreOf(hex)[1] - y);
  const guess: Hex = [Math.round(q) || 0, Math.round(r) || 0];
  return neighbours(guess).reduce((best, hex) => (gap(hex) < gap(best) ? hex : best), guess);
}

/** Lists an unbroken line of hexes, with both its ends. */
export function lineBetween(from: Hex, to: Hex): Hex[] {
  const steps = distance(from, to);
  const along = (axis: 0 | 1, step: number) =>
    from[axis] + 1e-6 + ((to[axis] - from[axis]) * step) / (steps || 1);
  return Array.from({ length: steps + 1 }, (_, step) => rounded([along(0, step), along(1, step)]));
}

/** Finds the hex under a pointer, if the pointer is over the drawing. */
export function hexUnder(svg: SVGSVGElement | null, { clientX, clientY }: MouseEvent) {
  const [toScreen, edges] = [svg?.getScreenCTM(), svg?.getBoundingClientRect()];
  if (!toScreen || !edges || clientX < edges.left || clientX > edges.right) return undefined;
  if (clientY < edges.top || clientY > edges.bottom) return undefined;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
  const r = y / (SIZE * 1.5);
  return rounded([x / WIDTH - r / 2, r]);
}
