/** Puts the map editor in a form for a fight that is yet to be made. */
import { useContext } from "preact/hooks";
import type { Wire } from "../../../client";
import { Fold } from "../Fold";
import { type Entries, FormContext } from "../forms/Control";
import type { Field, Values } from "../forms/fields";
import { Fields } from "../forms/Form";
import type { MapOptions } from "./cells";
import type { MapEdits } from "./edits";
import { MapEditor } from "./MapEditor";
import type { Piece } from "./tools";

export const hasMaps = (rules: Wire.RuleSetDescription) =>
  "terrain" in ((rules.options as { properties?: object }).properties ?? {});

export const isSize = ({ name }: Field) => name === "board_radius";

/** Adds the map to the options that a form has read. */
export const withMap = (options: Values, edits?: MapEdits): Values =>
  edits ? { ...options, terrain: edits.terrain(Number(options.board_radius)) } : options;

interface Props {
  edits: MapEdits;
  /** The field of the board's radius, which is among the form's `options.`. */
  size: Field;
  options: MapOptions;
  pieces(entries: Entries): Piece[];
}

export function MapFields({ edits, size, options, pieces }: Props) {
  const entries = useContext(FormContext)?.entries ?? {};
  const radius = radiusOf(size, entries);
  return (
    <>
      <Fold title="Map">
        <MapEditor {...{ edits, radius }} blocked={options.blocked} pieces={pieces(entries)} />
      </Fold>
      <Fields fields={[{ ...size, wide: true }]} prefix="options." />
    </>
  );
}

/** Reads the radius as it is being typed, when it may be anything. */
function radiusOf({ name, initial, min = 1, max = min }: Field, entries: Entries): number {
  const typed = Math.round(Number(entries[`options.${name}`])) || Number(initial);
  return Math.min(max, Math.max(min, typed));
}
