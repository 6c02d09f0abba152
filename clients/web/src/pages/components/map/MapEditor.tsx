/** Lets the GM paint terrain and put fighters on it, by mouse, touch or keyboard. */
import { useId, useState } from "preact/hooks";
import { useDraft } from "../../context/drafts";
import type { Hex } from "../../context/fight";
import { keyOf } from "../fight/board/hexes";
import { lookAmong } from "../fight/Token";
import { Canvas } from "./Canvas";
import { type Look, LOOK_NAMES } from "./cells";
import type { MapEdits } from "./edits";
import { Swatch } from "./Terrain";
import type { Piece, Tool } from "./tools";
import { usePainting } from "./usePainting";

interface Props {
  edits: MapEdits;
  radius: number;
  blocked?: Hex[];
  pieces: Piece[];
}

const OTHER_TOOLS: [Tool, string][] = [
  ["erase", "Erase"],
  ["label", "Label"],
  ["pan", "Scroll"],
];

export function MapEditor({ edits, radius, blocked = [], pieces }: Props) {
  const [brush, setBrush] = useDraft<{ tool: Tool; label: string }>("brush", {
    tool: "wall",
    label: "",
  });
  const [held, hold] = useState<string>();
  const painting = usePainting({ edits, radius, blocked, pieces, brush, held, hold });
  const { scene, said } = painting;
  const [labelId, helpId] = [useId(), useId()];
  const sides = pieces.map(({ side }) => side);
  const toolButton = (tool: Tool, name: string, look?: Look) => (
    <button
      key={tool}
      type="button"
      aria-pressed={tool === brush.tool && !held}
      onClick={() => {
        // The label of one thing is seldom meant for the next.
        setBrush({ tool, label: tool === "label" || tool === brush.tool ? brush.label : "" });
        hold(undefined);
      }}
    >
      {look && <Swatch look={look} />}
      {name}
    </button>
  );
  const movable = scene.pieces.filter(({ fixed }) => !fixed);
  const clear = () =>
    edits.add({ cells: Object.fromEntries([...scene.cells.keys()].map((key) => [key, null])) });
  return (
    <div class="map-editor">
      <div class="map-tools" role="group" aria-label="Tools" data-repeatable>
        {(Object.keys(LOOK_NAMES) as Look[]).map((look) =>
          toolButton(look, LOOK_NAMES[look], look),
        )}
        {OTHER_TOOLS.map(([tool, name]) => toolButton(tool, name))}
      </div>
      <div class="map-label">
        <label class="unseen" for={labelId}>
          Label for what you paint
        </label>
        <input
          id={labelId}
          value={brush.label}
          maxLength={80}
          placeholder="Label, such as: bar"
          autocomplete="off"
          onInput={(event) => setBrush({ ...brush, label: event.currentTarget.value })}
          // Enter would send the whole form.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <button
          type="button"
          data-repeatable
          aria-disabled={!edits.strokes.length}
          onClick={edits.undo}
        >
          Undo
        </button>
        <button
          type="button"
          aria-disabled={!scene.cells.size}
          onClick={() => scene.cells.size && clear()}
        >
          Clear
        </button>
      </div>
      <Canvas {...{ painting, radius, blocked, helpId }} pans={brush.tool === "pan" && !held} />
      <p class="map-status" role="status" aria-label="On the map">
        {said}
      </p>
      {movable.length > 0 && (
        <div class="chips tray" role="group" aria-label="Fighters to place">
          {movable.map((piece) => (
            <button
              key={piece.key}
              type="button"
              class={`chip ${lookAmong(sides, piece.side).colour}${piece.at ? " placed" : ""}`}
              aria-label={`${piece.name}, ${piece.at ? `at ${keyOf(piece.at)}` : "not placed"}`}
              aria-pressed={held === piece.key}
              {...painting.trayHandlers(piece)}
            >
              {piece.name}
            </button>
          ))}
        </div>
      )}
      <small id={helpId}>
        Drag to paint.
        {movable.length > 0 &&
          " Drag a fighter onto the map, or press their name and then a hex. Those left off are placed by side."}{" "}
        By keyboard, arrows move, Space paints, and Shift with an arrow paints on the way.
      </small>
    </div>
  );
}
