import { useEffect, useMemo, useState } from "preact/hooks";
import type { Wire } from "../../../../client";
import { type Fighter, fightersOf, type Hex } from "../../../context/fight";
import { words } from "../../../wording";
import { useDisplay } from "../../../context/display";
import { useCamera } from "./useCamera";
import { healthShare } from "../Fighters";
import { describeCell, featuresOf, landmarks, toCells } from "../../map/cells";
import { Ground, Labels, Terrain } from "../../map/Terrain";
import { Caption } from "./Caption";
import { centreOf, COMPASS, distance, hexUnder, keyOf, outline } from "./hexes";
import { LyingThings, nameOfLying } from "./Lying";
import { Zoom } from "./Zoom";
import { lookOf, Token } from "../Token";
import { Waiting } from "./Waiting";

/** Describes the hexes that can be clicked. */
export interface Offer {
  hexes: Hex[];
  chosen?: Hex;
  /** The user has asked for a hex, so the board marks them boldly. */
  sought: boolean;
  choose(hex: Hex): void;
}

/** Asks for any hex of the board, as the GM does to place a fighter. Undefined stops asking. */
export type SeekHex = (seeker?: { chosen?: Hex; choose(hex: Hex): void }) => void;

interface Props {
  state: Wire.State;
  acting?: string | null;
  target?: string;
  offer?: Offer;
  /** Every hex that the open prompt may ask this viewer for. */
  choices?: Hex[];
  reach?: Wire.WeaponReach;
  /** It shows the present, and not a replay. */
  live?: boolean;
  /** It replays the moment just after this event, which the server can be asked about. */
  after?: number;
  onFighter?(id: string): void;
}

export function Board(props: Props) {
  const { state, acting, target, offer, choices = [], reach, live, after, onFighter } = props;
  const radius = state.options.board_radius ?? 8;
  const features = useMemo(() => featuresOf(state.options), [state.options]);
  const terrain = useMemo(() => <Terrain features={features} />, [features]);
  const present = fightersOf(state).filter((each) => each.out !== "removed");
  const camera = useCamera({
    ...{ radius, choices },
    fighters: [...present.map(({ at }) => at), ...(state.reserves ?? []).map(({ hex }) => hex)],
    terrain: useMemo(() => landmarks(features, radius), [features, radius]),
    focus: state.fighters[acting ?? ""]?.at,
  });
  const chosenKey = offer?.chosen && keyOf(offer.chosen);
  const [tapped, setTapped] = useState<Hex>();
  const picked = tapped ?? offer?.chosen;
  useEffect(() => setTapped(undefined), [chosenKey, acting]);
  function onTap(event: MouseEvent) {
    if (camera.panning.end().moved) return event.stopPropagation();
    const hex = hexUnder(camera.svg.current, event);
    const again = !!hex && !!picked && keyOf(hex) === keyOf(picked);
    const wanted = hex && !again && distance(hex, [0, 0]) <= radius;
    setTapped(wanted ? hex : undefined);
  }
  const described = [
    ...present.map(({ name, at, facing }) => `${name} at ${keyOf(at)}, facing ${COMPASS[facing]}`),
    ...features
      .filter(({ kind, label }) => label || kind === "door" || kind === "exit")
      .map((each) => `${describeCell(each)} at ${keyOf(each.hexes[0] ?? [0, 0])}`),
    ...(state.lying ?? []).map((it) => `${nameOfLying(state, it)} lies at ${keyOf(it.hex)}`),
  ];
  return (
    <div class={camera.cropped ? "board cropped" : "board"}>
      <svg
        ref={camera.svg}
        viewBox={camera.viewBox}
        role="img"
        aria-label={`The board: ${described.join("; ")}`}
        onPointerDown={camera.panning.onPointerDown}
        onPointerMove={camera.panning.onPointerMove}
        onClickCapture={onTap}
      >
        <Ground radius={radius} />
        {terrain}
        {reach && <InReach reach={reach} />}
        {offer?.hexes.map((hex) => (
          <Legal key={keyOf(hex)} hex={hex} offer={offer} />
        ))}
        <Labels features={features} scale={camera.scale} />
        <Waiting reserves={state.reserves} />
        {[...present.filter((each) => each.out), ...present.filter((each) => !each.out)].map(
          (fighter) => (
            <Piece
              key={fighter.id}
              {...{ state, fighter, onFighter }}
              crowd={present.filter((other) => keyOf(other.at) === keyOf(fighter.at))}
              mark={fighter.id === acting ? "acting" : fighter.id === target ? "target" : ""}
            />
          ),
        )}
        <LyingThings state={state} />
        {present.map((fighter) => (
          <Holds key={fighter.id} {...{ state, fighter }} />
        ))}
        {picked && <path class="picked" d={outline(picked)} />}
      </svg>
      <p class="hex-caption" aria-live="polite">
        {picked && (
          <Caption
            {...{ state, acting, reach, live, after }}
            hex={picked}
            cell={toCells(features).get(keyOf(picked))}
          />
        )}
      </p>
      <Zoom zoomIn={camera.zoomIn} zoomOut={camera.zoomOut} />
    </div>
  );
}

/** Shades what a weapon can reach. A hex with cover is paler, and its edge is broken. */
function InReach({ reach: { hexes, covered } }: { reach: Wire.WeaponReach }) {
  const sheltered = new Set(covered.map(keyOf));
  const open = hexes.filter((hex) => !sheltered.has(keyOf(hex)));
  return (
    <g class="reach">
      <path d={open.map(outline).join("")} />
      <path class="covered" d={covered.map(outline).join("")} />
    </g>
  );
}

function Legal({ hex, offer }: { hex: Hex; offer: Offer }) {
  const [x, y] = centreOf(hex);
  const chosen = offer.chosen && keyOf(offer.chosen) === keyOf(hex);
  return (
    <g
      class={`legal${offer.sought ? " sought" : ""}${chosen ? " chosen" : ""}`}
      data-hex={keyOf(hex)}
      onClick={() => offer.choose(hex)}
    >
      <title>{keyOf(hex)}</title>
      <path d={outline(hex)} />
      <circle cx={x} cy={y} r={chosen ? 7 : 2.6} />
    </g>
  );
}

interface PieceProps extends Pick<Props, "state" | "onFighter"> {
  fighter: Fighter;
  /** Everyone in that hex. */
  crowd: Fighter[];
  mark: string;
}

function Piece({ state, fighter, crowd, mark, onFighter }: PieceProps) {
  const [x, y] = centreOf(fighter.at);
  const shared = crowd.length > 1;
  const turn = (2 * Math.PI * crowd.indexOf(fighter)) / crowd.length;
  const [dx, dy] = shared ? [-8 * Math.cos(turn), -8 * Math.sin(turn)] : [0, 0];
  const hints = useDisplay().conditions;
  const lying =
    !fighter.out && fighter.conditions.some(({ name }) => hints?.[name]?.drawn === "lying");
  const said = [fighter.name, ...fighter.conditions.map(({ name }) => words(name))].join(", ");
  return (
    <g
      class={`piece ${lookOf(state, fighter.side).colour}${fighter.out ? " out" : ""}`}
      style={{ transform: `translate(${x + dx}px, ${y + dy}px) scale(${shared ? 0.68 : 1})` }}
      onClick={() => onFighter?.(fighter.id)}
    >
      <title>{said}</title>
      {mark && <path class={mark} d={outline([0, 0])} />}
      {!fighter.out && (
        <path
          class="facing"
          d="M18.500 0L10.500-5.500v11z"
          transform={`rotate(${-60 * fighter.facing})`}
        />
      )}
      <g transform={lying ? "rotate(-75) scale(0.85)" : undefined}>
        <Token {...{ state, fighter }} />
      </g>
      {!fighter.out && (
        <g class="gauge">
          <rect x="-9" y="9.500" width="18" height="3.500" rx="1.500" />
          <rect x="-8.500" y="10" width={17 * healthShare(fighter)} height="2.500" rx="1" />
        </g>
      )}
    </g>
  );
}

/** Draws a link from the holder to the held, with an arrowhead at the one who is caught. */
function Holds({ state, fighter }: { state: Wire.State; fighter: Fighter }) {
  const hints = useDisplay().conditions;
  const hold = fighter.conditions.find(({ name }) => hints?.[name]?.drawn === "held");
  const holder = state.fighters[hold?.source ?? ""];
  if (!hold || !holder) return null;
  const [[x1, y1], [x2, y2]] = [centreOf(holder.at), centreOf(fighter.at)];
  const reach = Math.max(6, Math.hypot(x2 - x1, y2 - y1) / 2 - 9);
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const arm = `M${-reach} 0H${reach - 3}m4-5a5 5 0 0 0 0 10`;
  return (
    <g class="hold" transform={`translate(${(x1 + x2) / 2} ${(y1 + y2) / 2})`}>
      <path class="halo" d={arm} transform={`rotate(${angle})`} />
      <path d={arm} transform={`rotate(${angle})`} />
      <text y={y1 === y2 ? -15 : 2} x={y1 === y2 ? 0 : 24}>
        {words(hold.name)}
      </text>
    </g>
  );
}
