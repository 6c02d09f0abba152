/** Says what each of the map editor's tools does to a hex. */
import type { Hex } from "../../context/fight";
import { keyOf } from "../fight/board/hexes";
import { type Cell, type Cells, describeCell, isSolid, type Look, patchAt } from "./cells";
import type { Stroke } from "./edits";

export type Tool = Look | "erase" | "label" | "pan";

/** A fighter on the map, or waiting to be put there. */
export interface Piece {
  key: string;
  name: string;
  side: string;
  at?: Hex | null;
  /** They are in play, so the editor cannot move them. */
  fixed?: boolean;
}

export interface Scene {
  cells: Cells;
  /** The hexes of the option `blocked`, which is not the editor's to change. */
  blocked: Set<string>;
  pieces: Piece[];
}

export const pieceAt = ({ pieces }: Scene, hex: Hex) =>
  pieces.find(({ at }) => at && keyOf(at) === keyOf(hex));

function cellFor(look: Look, label: string | null): Cell {
  const door = look === "open" || look === "locked";
  return door ? { kind: "door", label, [look]: true } : { kind: look, label };
}

/** Gives the stroke that a tool makes on a hex, or else the reason why it makes none. */
export function applyTool(scene: Scene, tool: Tool, label: string, hex: Hex): Stroke | string {
  const [key, piece, named] = [keyOf(hex), pieceAt(scene, hex), label.trim() || null];
  if (tool === "pan") return "";
  if (scene.blocked.has(key)) return "That hex is listed under Blocked, in the options.";
  if (tool === "erase") return scene.cells.has(key) ? { cells: { [key]: null } } : "";
  if (tool === "label") {
    const patch = patchAt(scene.cells, hex).map((each) => [keyOf(each), { label: named }]);
    return patch.length ? { cells: Object.fromEntries(patch) } : "Nothing is there to label.";
  }
  const cell = cellFor(tool, named);
  return piece && isSolid(cell) ? `${piece.name} stands there.` : { cells: { [key]: cell } };
}

/** Gives the stroke that puts a piece on a hex, or else the reason why it cannot stand there. */
export function placePiece(scene: Scene, piece: Piece, hex: Hex): Stroke | string {
  const [cell, other] = [scene.cells.get(keyOf(hex)), pieceAt(scene, hex)];
  if (other && other.key !== piece.key) return `${other.name} stands there.`;
  if (isSolid(cell) || scene.blocked.has(keyOf(hex))) return `${piece.name} cannot stand there.`;
  return { places: { [piece.key]: hex } };
}

export function describeHex(scene: Scene, hex: Hex): string {
  const cell = scene.cells.get(keyOf(hex));
  const ground = cell ? describeCell(cell) : scene.blocked.has(keyOf(hex)) && "Blocked";
  const there = [pieceAt(scene, hex)?.name, ground].filter(Boolean).join(". ");
  return `[${keyOf(hex)}] ${there || "Bare ground"}.`;
}
