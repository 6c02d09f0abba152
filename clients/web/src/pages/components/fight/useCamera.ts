/** Decides which part of the board shows. It holds still for as long as it can. */
import { useRef } from "preact/hooks";
import { useDraft } from "../../context/drafts";
import type { Hex } from "../../context/fight";
import { type Box, encloses, framing } from "./hexes";

interface Subject {
  board: Hex[];
  fighters: Hex[];
  /** Every hex that the open prompt may ask for, so that choosing an action moves nothing. */
  choices: Hex[];
}

/** Gives a box round the hexes, and keeps it until one of them falls outside. */
function useSteadyBox(needed: Hex[], wanted: () => Box): Box {
  const box = useRef<Box | undefined>(undefined);
  if (!box.current || !encloses(box.current, framing(needed, 0))) box.current = wanted();
  return box.current;
}

export function useCamera({ board, fighters, choices }: Subject) {
  const [asked, setAsked] = useDraft<"close" | "usual" | "whole">("zoom", "usual");
  const spare = fighters.length > 4 ? 1.2 : 2.2;
  const close = useSteadyBox(fighters, () => framing(fighters, spare));
  const needed = [...fighters, ...choices];
  const usual = useSteadyBox(needed, () => {
    const wide = framing(needed, 0.3);
    return encloses(close, wide) ? close : wide;
  });
  const whole = framing(board, 0.15);
  const box = { close, usual, whole }[asked];
  const area = ([, , width, height]: Box) => width * height;
  const levels = (["close", "usual", "whole"] as const).map((name) => ({
    area: area({ close, usual, whole }[name]),
    go: () => setAsked(name),
  }));
  return {
    viewBox: (area(box) > area(whole) ? whole : box).join(" "),
    zoomIn: levels.findLast((level) => level.area < area(box) && level.area < area(whole))?.go,
    zoomOut:
      area(box) < area(whole) ? levels.find((level) => level.area > area(box))?.go : undefined,
  };
}
