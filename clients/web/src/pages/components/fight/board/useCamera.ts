/** Decides which part of the board shows. It holds still for as long as it can. */
import { useRef, useState } from "preact/hooks";
import { useDraft } from "../../../context/drafts";
import type { Hex } from "../../../context/fight";
import { type Box, encloses, framing, keyOf, rim } from "./hexes";
import { boxAround, type Pair, usePanning, useSize } from "./viewport";

interface Subject {
  radius: number;
  fighters: Hex[];
  terrain: Hex[];
  /** Every hex that the open prompt may ask for, so that choosing an action moves nothing. */
  choices: Hex[];
  /** Where the action is. A board that is too large to show whole follows it. */
  focus?: Hex;
}

type Level = "near" | "close" | "usual" | "mapped" | "whole";

/** In pixels to a unit of the board: a hex that can just be read, and one that suits a finger. */
const [READABLE, TOUCHABLE] = [0.45, 0.8];
/** Terrain and its labels need more room than tokens do. */
const READABLE_ON_A_MAP = 0.6;

/** Gives a box round the hexes, and keeps it until one of them falls outside. */
function useSteadyBox(needed: Hex[], wanted: () => Box, key = ""): Box {
  const kept = useRef<{ box: Box; key: string } | undefined>(undefined);
  if (kept.current?.key !== key || !encloses(kept.current.box, framing(needed, 0))) {
    kept.current = { box: wanted(), key };
  }
  return kept.current.box;
}

export function useCamera({ radius, fighters, terrain, choices, focus }: Subject) {
  const svg = useRef<SVGSVGElement>(null);
  const size = useSize(svg);
  const scaleOf = ([, , width, height]: Box) => Math.min(size[0] / width, size[1] / height);
  const whole = framing(rim(radius), 0.15);
  const spare = fighters.length > 4 ? 1.2 : 2.2;
  const close = useSteadyBox(fighters, () => framing(fighters, spare));
  const needed = [...fighters, ...choices];
  const usual = useSteadyBox(needed, () => {
    const wide = framing(needed, 0.3);
    return encloses(close, wide) ? close : wide;
  });
  const mapped = useSteadyBox([...needed, ...terrain], () => framing([...needed, ...terrain], 0));
  const lastFocus = useRef(fighters[0] ?? [0, 0]) as { current: Hex };
  const spot = (lastFocus.current = focus ?? lastFocus.current);
  const near = useSteadyBox(
    [spot, ...choices],
    () => {
      const [left, top, width, height] = framing([spot, ...choices], 0);
      return boxAround([left + width / 2, top + height / 2], size, TOUCHABLE, whole);
    },
    `${size}`,
  );
  const boxes: Record<Level, Box> = { near, close, usual, mapped, whole };
  const readable: Level[] = terrain.length ? ["mapped", "usual"] : ["usual"];
  const least = terrain.length ? READABLE_ON_A_MAP : READABLE;
  const scaleAt = (level: Level) => Math.max(scaleOf(boxes[level]), scaleOf(whole));
  const [asked, setAsked] = useDraft<Level | undefined>("zoom", undefined);
  const level = asked ?? readable.find((each) => scaleAt(each) >= least) ?? "near";
  const scale = scaleAt(level);

  // A drag holds until the action moves on.
  const [dragged, setDragged] = useState<{ middle: Pair; during: string }>();
  const during = `${level} ${keyOf(spot)}`;
  const framed = scale > scaleOf(whole) ? boxes[level] : whole;
  const box = dragged?.during === during ? boxAround(dragged.middle, size, scale, whole) : framed;
  const panning = usePanning(box, scale, (middle) => setDragged({ middle, during }));

  const levels = (Object.keys(boxes) as Level[]).sort((a, b) => scaleAt(a) - scaleAt(b));
  const going = (to?: Level) => to && (() => setAsked(to));
  return {
    ...{ svg, scale, panning },
    viewBox: box.join(" "),
    /** Some of the fighters or the terrain may be out of view. */
    cropped: scale > 1.05 * scaleOf(framing([...needed, ...terrain], 0)),
    zoomIn: going(levels.find((each) => scaleAt(each) > 1.1 * scale)),
    zoomOut: going(levels.findLast((each) => 1.1 * scaleAt(each) < scale)),
  };
}
