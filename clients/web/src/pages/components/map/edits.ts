/** Keeps a map in the making as strokes over a base, which may change beneath them. */
import type { Wire } from "../../../client";
import { useDraft } from "../../context/drafts";
import type { Hex } from "../../context/fight";
import { distance, hexOf } from "../fight/board/hexes";
import { type Cell, type Cells, toCells, toFeatures } from "./cells";

/** What one drag or key press did. It is undone as a whole. */
export interface Stroke {
  /** By hex. Null erases, and a label by itself leaves the rest of the cell as it is. */
  cells?: Record<string, Cell | { label: string | null } | null>;
  /** By the key of a piece. Null takes it off the map. */
  places?: Record<string, Hex | null>;
}

export function painted(base: Wire.Feature[], strokes: Stroke[], radius: number): Cells {
  const cells = toCells(base);
  for (const [key, change] of strokes.flatMap((stroke) => Object.entries(stroke.cells ?? {}))) {
    const was = cells.get(key);
    if (!change) cells.delete(key);
    else if ("kind" in change) cells.set(key, change);
    else if (was) cells.set(key, { ...was, ...change });
  }
  return new Map([...cells].filter(([key]) => distance(hexOf(key), [0, 0]) <= radius));
}

export const placesOf = (strokes: Stroke[]): Record<string, Hex | null> =>
  Object.assign({}, ...strokes.map(({ places }) => places));

export type MapEdits = ReturnType<typeof useMapEdits>;

export function useMapEdits(base: Wire.Feature[] = []) {
  const [strokes, setStrokes] = useDraft<Stroke[]>("map", []);
  const touched = strokes.some(({ cells }) => cells);
  return {
    base,
    strokes,
    places: placesOf(strokes),
    /** Gives the terrain to send. A map that nobody has painted on goes as it came. */
    terrain: (radius: number) => (touched ? toFeatures(painted(base, strokes, radius)) : base),
    add: (stroke: Stroke) => setStrokes((now) => [...now, stroke]),
    undo: () => setStrokes((now) => now.slice(0, -1)),
    discard: () => setStrokes(undefined),
  };
}
