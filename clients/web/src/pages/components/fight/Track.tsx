/** Whose go it is: Flurry's turn order, or Aftermath's phases as they count down. */
import { useEffect, useRef } from "preact/hooks";
import type { Wire } from "../../../client";
import { fightersOf, nameOf } from "../../context/fight";
import { words } from "../../wording";
import { Avatar } from "./Token";

export function Track({ state }: { state: Wire.State }) {
  const list = useRef<HTMLOListElement>(null);
  const now = "phase" in state ? state.phase : state.turn;
  useEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current=step]");
    if (current) list.current?.scrollTo({ left: current.offsetLeft - 90 });
  }, [now]);
  if (!state.round) return null;
  const phased = "phase" in state;
  return (
    <div class="track">
      <div class="track-row">
        <strong>
          {phased ? "Turn" : "Round"} {state.round}
        </strong>
        {phased && <small>Phase</small>}
        <ol ref={list} tabIndex={0} aria-label={phased ? "Phases" : "Turn order"}>
          {"phase" in state ? <Phases state={state} /> : <Order state={state} />}
        </ol>
      </div>
      {"phase" in state && <Declared state={state} />}
    </div>
  );
}

function Order({ state }: { state: Wire.State & Wire.FlurryState }) {
  const fighters = state.order.flatMap((id) => state.fighters[id] ?? []);
  return fighters
    .filter((fighter) => !fighter.out)
    .map((fighter) => (
      <li key={fighter.id} aria-current={fighter.id === state.turn && "step"}>
        <Avatar {...{ state, fighter }} />
        {fighter.name}
      </li>
    ));
}

type Phased = { state: Wire.State & Wire.AftermathState };

function Phases({ state }: Phased) {
  const fighters: Wire.AftermathFighter[] = Object.values(state.fighters);
  const first = Math.max(state.phase, ...fighters.map((each) => each.derived?.bap ?? 0));
  return Array.from({ length: first + 1 }, (_, index) => first - index).map((phase) => (
    <li
      key={phase}
      class={phase > state.phase ? "phase past" : "phase"}
      aria-current={phase === state.phase && "step"}
    >
      {phase || "End"}
      {fighters
        .filter((fighter) => fighter.resolves === phase)
        .map((fighter) => (
          <Avatar key={fighter.id} {...{ state, fighter }} />
        ))}
    </li>
  ));
}

function Declared({ state }: Phased) {
  const said = fightersOf(state).flatMap((fighter) => {
    if (!("declared" in fighter) || !fighter.declared) return [];
    const { action, target } = fighter.declared;
    const due = fighter.resolves === null ? "" : `, due in phase ${fighter.resolves}`;
    return `${fighter.name}: ${words(action)}${target ? ` on ${nameOf(state, target)}` : ""}${due}`;
  });
  return <small class="declared">{said.join(" · ") || "No action is under way"}</small>;
}
