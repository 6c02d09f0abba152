/** Shows whose go it is: a turn order, a countdown, or else just the round and who is in it. */
import { useEffect, useRef } from "preact/hooks";
import type { Wire } from "../../../client";
import { fieldOf, haveGone, turnOf, useDisplay } from "../../context/display";
import { fightersOf, nameOf } from "../../context/fight";
import { words } from "../../wording";
import { SceneEffects } from "./Conditions";
import { Avatar } from "./Token";

interface Props {
  state: Wire.State;
  /** The fighter who is being asked. */
  acting?: string | null;
}

export function Track({ state, acting }: Props) {
  const display = useDisplay();
  const { countdown, turn_order, round_name } = display;
  const list = useRef<HTMLOListElement>(null);
  const turn = turn_order ? turnOf(state, display) : acting;
  const step = fieldOf<number>(state, countdown?.current);
  useEffect(() => {
    const current = list.current?.querySelector<HTMLElement>("[aria-current=step]");
    if (current) list.current?.scrollTo({ left: current.offsetLeft - 90 });
  }, [turn, step]);
  const counting = state.round > 0 && countdown;
  const order = fieldOf<string[]>(state, turn_order?.order);
  const label = counting ? `${counting.name}s` : order?.length ? "Turn order" : "In the fight";
  return (
    <div class="track">
      <div class="track-row">
        <strong>
          {state.round ? `${round_name} ${state.round}` : state.status === "lobby" && "Not begun"}
        </strong>
        {counting && <small>{counting.name}</small>}
        <ol ref={list} tabIndex={0} aria-label={label}>
          {counting ? (
            <Steps {...{ state, countdown }} now={step ?? 0} />
          ) : (
            <Order
              state={state}
              ids={order?.length ? order : Object.keys(state.fighters)}
              turn={turn}
            />
          )}
        </ol>
      </div>
      {countdown && <Declared {...{ state, countdown }} />}
      <SceneEffects state={state} />
    </div>
  );
}

function Order({ state, ids, turn }: { state: Wire.State; ids: string[]; turn?: string | null }) {
  const gone = haveGone(state, useDisplay());
  return ids
    .flatMap((id) => state.fighters[id] ?? [])
    .filter((fighter) => !fighter.out)
    .map((fighter) => (
      <li
        key={fighter.id}
        class={gone.includes(fighter.id) ? "gone" : undefined}
        aria-current={fighter.id === turn && "step"}
      >
        <Avatar {...{ state, fighter }} />
        {fighter.name}
        {gone.includes(fighter.id) && (
          <small role="img" aria-label="has gone">
            ✓
          </small>
        )}
      </li>
    ));
}

interface CountdownProps {
  state: Wire.State;
  countdown: Wire.CountdownHint;
}

function Steps({ state, countdown, now }: CountdownProps & { now: number }) {
  const fighters = fightersOf(state);
  const first = Math.max(now, ...fighters.map((each) => each.derived?.[countdown.first] ?? 0));
  return Array.from({ length: first + 1 }, (_, index) => first - index).map((step) => (
    <li key={step} class={step > now ? "step past" : "step"} aria-current={step === now && "step"}>
      {step || "End"}
      {fighters
        .filter((fighter) => fieldOf(fighter, countdown.due) === step)
        .map((fighter) => (
          <Avatar key={fighter.id} {...{ state, fighter }} />
        ))}
    </li>
  ));
}

function Declared({ state, countdown }: CountdownProps) {
  const said = fightersOf(state).flatMap((fighter) => {
    const declared = fieldOf<{ action: string; target?: string }>(fighter, countdown.declared);
    if (!declared) return [];
    const step = fieldOf<number>(fighter, countdown.due);
    const target = declared.target ? ` (${nameOf(state, declared.target)})` : "";
    const due = step === undefined ? "" : `, due in ${countdown.name.toLowerCase()} ${step}`;
    return `${fighter.name}: ${words(declared.action)}${target}${due}`;
  });
  return (
    <small class="declared" tabIndex={0}>
      {said.join(" · ") || "No action is under way"}
    </small>
  );
}
