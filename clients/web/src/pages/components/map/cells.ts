/** Turns a list of features into one cell for each hex, which can be painted, and back again. */
import type { Wire } from "../../../client";
import type { Hex } from "../../context/fight";
import { distance, hexOf, keyOf, neighbours } from "../fight/board/hexes";

export type Cell = Omit<Wire.Feature, "hexes">;
/** The keys are those of `keyOf`. */
export type Cells = Map<string, Cell>;

/** What is drawn for a cell. A door has three looks. */
export type Look = Cell["kind"] | "open" | "locked";

export const LOOK_NAMES: Record<Look, string> = {
  wall: "Wall",
  obstacle: "Obstacle",
  door: "Shut door",
  open: "Open door",
  locked: "Locked door",
  rough: "Rough ground",
  exit: "Exit",
};

export const lookOfCell = ({ kind, open, locked }: Cell): Look =>
  open ? "open" : locked ? "locked" : kind;

export const isSolid = (cell?: Cell) =>
  !!cell && !["open", "rough", "exit"].includes(lookOfCell(cell));

export const describeCell = (cell: Cell) =>
  LOOK_NAMES[lookOfCell(cell)] + (cell.label ? `: ${cell.label}` : "");

/** The options that shape the ground. A rule set without maps has no `terrain`. */
export interface MapOptions {
  board_radius?: number;
  blocked?: Hex[];
  terrain?: Wire.Feature[];
}

/** Lists all that is to be drawn. A `blocked` hex plays as an obstacle. */
export const featuresOf = ({ terrain = [], blocked = [] }: MapOptions): Wire.Feature[] =>
  blocked.length ? [...terrain, { kind: "obstacle", hexes: blocked }] : terrain;

export const toCells = (features: Wire.Feature[]): Cells =>
  new Map(features.flatMap(({ hexes, ...cell }) => hexes.map((hex) => [keyOf(hex), cell])));

const identity = (cell?: Cell) => cell && `${lookOfCell(cell)} ${cell.label ?? ""}`;

export const isAlike = (one?: Cell, other?: Cell) => identity(one) === identity(other);

/** Finds the hexes that are joined to this one by cells of the same look and label. */
export function patchAt(cells: Cells, start: Hex): Hex[] {
  const cell = cells.get(keyOf(start));
  const found = new Map(cell ? [[keyOf(start), start]] : []);
  // A Map's iterator also visits what is added on the way.
  for (const hex of found.values()) {
    for (const next of neighbours(hex)) {
      if (isAlike(cells.get(keyOf(next)), cell)) found.set(keyOf(next), next);
    }
  }
  return [...found.values()];
}

/** Lists the hexes of terrain that are worth keeping in view, which solid rock is not. */
export function landmarks(features: Wire.Feature[], radius: number): Hex[] {
  const cells = toCells(features);
  const isFloor = (hex: Hex) =>
    distance(hex, [0, 0]) <= radius && cells.get(keyOf(hex))?.kind !== "wall";
  const all = features.flatMap(({ hexes }) => hexes);
  return all.filter((hex) => isFloor(hex) || neighbours(hex).some(isFloor));
}

/** Gives a feature for each patch. */
export function toPatches(cells: Cells): Wire.Feature[] {
  const seen = new Set<string>();
  return [...cells].flatMap(([key, cell]) => {
    if (seen.has(key)) return [];
    const hexes = patchAt(cells, hexOf(key));
    for (const hex of hexes) seen.add(keyOf(hex));
    return [{ ...cell, hexes }];
  });
}

/** Lists the features, merging patches that nobody can head for: a map holds only so many. */
export function toFeatures(cells: Cells): Wire.Feature[] {
  const features = new Map<unknown, Wire.Feature>();
  for (const patch of toPatches(cells)) {
    const key = patch.label || patch.kind === "exit" ? patch : identity(patch);
    features.set(key, { ...patch, hexes: [...(features.get(key)?.hexes ?? []), ...patch.hexes] });
  }
  return [...features.values()];
}
