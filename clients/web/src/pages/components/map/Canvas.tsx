/** Draws the map that is being edited, and zooms and scrolls it. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { Hex } from "../../context/fight";
import { initials } from "../../wording";
import { type Box, centreOf, encloses, framing, outline, rim } from "../fight/board/hexes";
import { lookAmong } from "../fight/Token";
import { boxAround, usePanning, useSize } from "../fight/board/viewport";
import { Zoom } from "../fight/board/Zoom";
import { featuresOf, toFeatures } from "./cells";
import { Ground, Labels, Terrain } from "./Terrain";
import type { Painting } from "./usePainting";

interface Props {
  painting: Painting;
  radius: number;
  blocked: Hex[];
  helpId: string;
  /** A drag on bare ground scrolls the map. */
  pans: boolean;
}

/** In pixels to a unit of the board. At the first, a hex is 19 pixels wide. */
const [SMALLEST_AT_FIRST, LARGEST, ZOOM_STEP] = [0.55, 1.4, 1.45];

export function Canvas({ painting, radius, blocked, helpId, pans }: Props) {
  const { svg, scene, cursor, following } = painting;
  const size = useSize(svg);
  const whole = framing(rim(radius), 0.1);
  const fitting = Math.min(size[0] / whole[2], size[1] / whole[3]);
  const [asked, setScale] = useState(SMALLEST_AT_FIRST);
  const [middle, setMiddle] = useState<Hex>([0, 0]);
  const scale = Math.max(fitting, asked);
  const box: Box = scale > fitting ? boxAround(middle, size, scale, whole) : whole;
  const panning = usePanning(box, scale, setMiddle);
  const inSight = encloses(box, framing([cursor], 0));
  const [byKey, setByKey] = useState(false);
  useLayoutEffect(() => {
    if (byKey && !inSight) setMiddle(centreOf(cursor));
  }, [byKey, inSight, cursor]);
  const features = featuresOf({ terrain: toFeatures(scene.cells), blocked });
  const sides = scene.pieces.map(({ side }) => side);
  return (
    <div class={pans ? "board map-canvas pans" : "board map-canvas"}>
      <svg
        ref={svg}
        viewBox={box.join(" ")}
        role="application"
        aria-label="The map"
        aria-describedby={helpId}
        tabindex={0}
        onKeyDown={(event) => {
          setByKey(true);
          painting.onKeyDown(event);
        }}
        {...following}
        onPointerDown={(event) => {
          setByKey(false);
          panning.end();
          if (!painting.begin(event)) panning.onPointerDown(event);
        }}
        onPointerMove={(event) => {
          following.onPointerMove(event);
          panning.onPointerMove(event);
        }}
      >
        <Ground radius={radius} />
        <Terrain features={features} />
        <Labels {...{ features, scale }} />
        {scene.pieces.map(({ key, name, side, at }) => {
          const { colour, shape } = lookAmong(sides, side);
          return (
            at && (
              <g key={key} class={`token ${colour}`} transform={`translate(${centreOf(at)})`}>
                <title>{name}</title>
                <path d={shape} />
                <text dy="0.35em">{initials(name)}</text>
              </g>
            )
          );
        })}
        <path class="picked cursor" d={outline(cursor)} />
      </svg>
      <Zoom
        zoomIn={scale < LARGEST ? () => setScale(scale * ZOOM_STEP) : undefined}
        zoomOut={scale > fitting ? () => setScale(scale / ZOOM_STEP) : undefined}
      />
    </div>
  );
}
