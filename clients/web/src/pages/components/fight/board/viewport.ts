/** Measures a drawing of the board, and lets a drag move the part that shows. */
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Box } from "./hexes";

export type Pair = [number, number];

/** A press that moves by fewer pixels is a tap. */
const SHORTEST_DRAG = 8;

/** Gives the size in pixels of the element that holds a drawing. */
export function useSize(svg: RefObject<SVGSVGElement | null>): Pair {
  const [size, setSize] = useState<Pair>([600, 400]);
  useLayoutEffect(() => {
    const holder = svg.current?.parentElement;
    if (!holder) return;
    const measure = () => {
      if (holder.clientHeight) setSize([holder.clientWidth, holder.clientHeight]);
    };
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(holder);
    return () => observer.disconnect();
  }, [svg]);
  return size;
}

/** Gives the box that fills so many pixels at a scale, as near to a point as the limits allow. */
export function boxAround(point: Pair, size: Pair, scale: number, limits: Box): Box {
  const [width, height] = [size[0] / scale, size[1] / scale];
  const start = (middle: number, span: number, low: number, room: number) =>
    span > room
      ? low + (room - span) / 2
      : Math.min(low + room - span, Math.max(low, middle - span / 2));
  return [
    start(point[0], width, limits[0], limits[2]),
    start(point[1], height, limits[1], limits[3]),
    width,
    height,
  ];
}

/** Gives handlers that report where a drag would put the middle of the box. */
export function usePanning(box: Box, scale: number, moveTo: (middle: Pair) => void) {
  const drag = useRef<{ from: Pair; middle: Pair; moved: boolean } | undefined>(undefined);
  return {
    onPointerDown({ clientX, clientY }: PointerEvent) {
      const middle: Pair = [box[0] + box[2] / 2, box[1] + box[3] / 2];
      drag.current = { from: [clientX, clientY], middle, moved: false };
    },
    onPointerMove({ clientX, clientY, buttons, isPrimary }: PointerEvent) {
      if (!buttons) drag.current = undefined;
      if (!drag.current || !isPrimary) return;
      const { from, middle } = drag.current;
      const [dx, dy] = [clientX - from[0], clientY - from[1]];
      drag.current.moved ||= Math.hypot(dx, dy) >= SHORTEST_DRAG;
      if (drag.current.moved) moveTo([middle[0] - dx / scale, middle[1] - dy / scale]);
    },
    /** Ends the drag. The click that follows one is not meant for what lies under it. */
    end(): { moved: boolean } {
      const moved = !!drag.current?.moved;
      drag.current = undefined;
      return { moved };
    },
  };
}
