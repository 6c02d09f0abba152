/** Lets the GM reorder the turns. The buttons stay put while the picked fighter moves. */
import { useId } from "preact/hooks";
import { REASON, Ruling } from "../components/fight/Ruling";
import { Fields } from "../components/forms/Form";
import { readFields } from "../components/forms/fields";
import { fieldOf, haveGone, turnOf } from "../context/display";
import { useDraft } from "../context/drafts";
import { nameOf, useFight } from "../context/fight";

export function TurnOrder() {
  const { state, rules } = useFight();
  const group = useId();
  const [arranged, setArranged] = useDraft<string[] | undefined>("order", undefined);
  const [chosen, setChosen] = useDraft<string | undefined>("picked", undefined);
  const current = fieldOf<string[]>(state, rules.display.turn_order?.order) ?? [];
  const everyone = new Set([...(arranged ?? []), ...current, ...Object.keys(state.fighters)]);
  // Someone who is down keeps a place, in case they get up again.
  const order = [...everyone].filter((id) => {
    const fighter = state.fighters[id];
    return fighter && fighter.out !== "removed";
  });
  const picked = order.find((id) => id === chosen) ?? order[0] ?? "";
  const place = order.indexOf(picked);
  const moves = { First: 0, Earlier: place - 1, Later: place + 1, Last: order.length - 1 };
  const [turn, gone] = [turnOf(state, rules.display), haveGone(state, rules.display)];
  const note = (id: string) =>
    state.fighters[id]?.out ?? (id === turn ? "now" : gone.includes(id) && "has gone");
  function move(to: number) {
    setChosen(picked);
    setArranged(order.toSpliced(place, 1).toSpliced(to, 0, picked));
  }
  return (
    <Ruling
      type="set_order"
      submit="Set this order"
      shape={(_, form) => ({ ...readFields(form, [REASON]), order })}
      onDone={() => setArranged(undefined)}
    >
      <small>
        {state.status === "lobby"
          ? "An order that is set now takes the place of initiative."
          : "Nobody is skipped or goes twice in this round."}
      </small>
      <div class="reorder" role="radiogroup" aria-label="Who to move">
        {order.map((id, nth) => (
          <label key={id} class="tick">
            <input
              type="radio"
              name={group}
              checked={id === picked}
              onChange={() => setChosen(id)}
            />
            {nth + 1}. {nameOf(state, id)} <small>{note(id)}</small>
          </label>
        ))}
      </div>
      <div class="moves" data-repeatable>
        {Object.entries(moves).map(([label, to]) => {
          const possible = to !== place && to in order;
          return (
            <button
              key={label}
              type="button"
              aria-disabled={!possible}
              onClick={() => possible && move(to)}
            >
              {label}
            </button>
          );
        })}
      </div>
      <small role="status">
        {arranged
          ? `${nameOf(state, picked)} will be number ${place + 1}, once you set this order.`
          : "Pick a fighter, and move them."}
      </small>
      <Fields fields={[REASON]} />
    </Ruling>
  );
}
