/** Turns drags and key presses on the map editor into strokes. */
import { useRef, useState } from "preact/hooks";
import type { Hex } from "../../context/fight";
import { distance, hexUnder, keyOf, lineBetween } from "../fight/board/hexes";
import { type MapEdits, painted, type Stroke } from "./edits";
import { applyTool, describeHex, type Piece, pieceAt, placePiece, type Tool } from "./tools";

interface Setting {
  edits: MapEdits;
  radius: number;
  blocked: Hex[];
  pieces: Piece[];
  brush: { tool: Tool; label: string };
  /** The key of the piece that the next press puts down. */
  held?: string;
  hold(key?: string): void;
}

/** A drag that is under way. It carries a piece, or else it paints. */
interface Drag {
  piece?: Piece;
  last?: Hex;
  stroke: Stroke;
}

/** Up and down zigzag, so as to stay in one column of the screen. */
const STEPS: Record<string, (from: Hex) => Hex> = {
  ArrowLeft: ([q, r]) => [q - 1, r],
  ArrowRight: ([q, r]) => [q + 1, r],
  ArrowUp: ([q, r]) => [r % 2 ? q : q + 1, r - 1],
  ArrowDown: ([q, r]) => [r % 2 ? q - 1 : q, r + 1],
};

export type Painting = ReturnType<typeof usePainting>;

export function usePainting({ edits, radius, blocked, pieces, brush, held, hold }: Setting) {
  const svg = useRef<SVGSVGElement>(null);
  const drag = useRef<Drag | undefined>(undefined);
  const [pending, setPending] = useState<Stroke>({});
  const [cursor, setCursor] = useState<Hex>([0, 0]);
  const [refusal, setRefusal] = useState("");
  const onBoard = (hex: Hex) => distance(hex, [0, 0]) <= radius;
  const places = { ...edits.places, ...pending.places };
  const scene = {
    cells: painted(edits.base, [...edits.strokes, pending], radius),
    blocked: new Set(blocked.map(keyOf)),
    pieces: pieces.map((each) => (each.key in places ? { ...each, at: places[each.key] } : each)),
  };
  const heldPiece = scene.pieces.find(({ key }) => key === held);
  const movableAt = (hex: Hex) => [pieceAt(scene, hex)].find((piece) => !piece?.fixed);

  function extend(hex?: Hex) {
    const now = drag.current;
    if (!now || (hex && now.last && keyOf(hex) === keyOf(now.last))) return;
    if (hex && onBoard(hex)) setCursor(hex);
    if (now.piece && !(hex && onBoard(hex))) {
      now.stroke = now.last ? { places: { [now.piece.key]: null } } : now.stroke;
    } else if (hex) {
      // A quick drag is reported only here and there, and a wall must have no gaps.
      for (const step of now.piece ? [hex] : lineBetween(now.last ?? hex, hex).filter(onBoard)) {
        const made = now.piece
          ? placePiece(scene, now.piece, step)
          : applyTool(scene, brush.tool, brush.label, step);
        setRefusal(typeof made === "string" ? made : "");
        if (typeof made === "string") continue;
        now.stroke = made.cells ? { cells: { ...now.stroke.cells, ...made.cells } } : made;
      }
      now.last = hex;
    }
    setPending(now.stroke);
  }

  function finish() {
    const stroke = drag.current?.stroke;
    if (stroke?.cells || stroke?.places) edits.add(stroke);
    if (stroke?.places) hold(undefined);
    drag.current = undefined;
    setPending({});
  }

  function press(...hexes: Hex[]) {
    drag.current = { piece: heldPiece, stroke: {} };
    hexes.forEach(extend);
    finish();
  }

  const under = (event: PointerEvent) => hexUnder(svg.current, event);
  const following = {
    onPointerMove: (event: PointerEvent) => event.isPrimary && extend(under(event)),
    onPointerUp: finish,
    onPointerCancel: finish,
  };

  /** Starts a drag, and returns whether it has: with the scrolling tool, bare ground starts none. */
  function begin(event: PointerEvent): boolean {
    const hex = under(event);
    if (!hex || event.button || !event.isPrimary) return false;
    const grabbed = heldPiece ? undefined : movableAt(hex);
    if (brush.tool === "pan" && !heldPiece && !grabbed) return false;
    svg.current?.setPointerCapture(event.pointerId);
    drag.current = { piece: heldPiece ?? grabbed, last: grabbed && hex, stroke: {} };
    if (grabbed) setCursor(hex);
    extend(hex);
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    const next = STEPS[event.key]?.(cursor);
    if (next) {
      setRefusal("");
      if (onBoard(next) && event.shiftKey && !heldPiece) press(cursor, next);
      else if (onBoard(next)) setCursor(next);
    } else if (event.key === " " || event.key === "Enter") {
      const grabbed = !heldPiece && movableAt(cursor);
      if (grabbed) hold(grabbed.key);
      else press(cursor);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      const piece = movableAt(cursor);
      if (piece) edits.add({ places: { [piece.key]: null } });
      else if (scene.cells.has(keyOf(cursor))) edits.add({ cells: { [keyOf(cursor)]: null } });
    } else if (event.key === "z" && (event.ctrlKey || event.metaKey)) edits.undo();
    else return;
    event.preventDefault();
  }

  const dropped = useRef(false);
  const trayHandlers = (piece: Piece) => ({
    ...following,
    onPointerDown(event: PointerEvent) {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      drag.current = { piece, stroke: {} };
      dropped.current = false;
    },
    onPointerUp() {
      dropped.current = !!drag.current?.last;
      finish();
    },
    onClick(event: MouseEvent) {
      // A mouse's drag ends in a click on the button from which it began.
      if (event.detail && dropped.current) return;
      setRefusal("");
      hold(held === piece.key ? undefined : piece.key);
      if (!event.detail) svg.current?.focus();
    },
  });

  const asked = heldPiece ? `Pick a hex for ${heldPiece.name}. ` : "";
  const said = refusal || asked + describeHex(scene, cursor);
  return { svg, scene, cursor, said, begin, following, onKeyDown, trayHandlers };
}
