/** The GM's controls over the fight as a whole. */
import { fightersOf, nameOf, seatName, silentWitnesses, useFight } from "../context/fight";
import { useEntrants } from "../components/forms/entrants";
import { changedValues, type Choice } from "../components/forms/fields";
import { fieldsOf } from "../components/forms/schemas";
import { Fold } from "../components/Fold";
import { NextFight } from "./NextFight";
import { Rewind } from "./Rewind";
import { REASON, Ruling } from "../components/fight/Ruling";
import { Webhook } from "./Webhook";

export function FightTools() {
  const { state, finished } = useFight();
  return (
    <>
      <Fold title="Rewind">
        <Rewind />
      </Fold>
      {!finished && (
        <>
          <Fold title="Add fighters">
            <Adding />
          </Fold>
          <Fold title="Options and timer">
            <Options />
          </Fold>
          <Fold title="Witnesses">
            <Witnesses />
          </Fold>
        </>
      )}
      {state.hidden.length > 0 && (
        <Fold title="Unseal a sheet">
          <Ruling
            type="unseal"
            submit="Show it to everyone"
            fields={[
              {
                name: "fighter",
                label: "Fighter",
                choices: state.hidden.map((id) => [id, nameOf(state, id)]),
                hint: "This cannot be undone. To open just one roll, click it in the log",
                wide: true,
              },
            ]}
          />
        </Fold>
      )}
      <Fold title="Publish">
        <Ruling
          type="publish"
          submit={state.public ? "Make it private" : "Make it public"}
          shape={() => ({ public: !state.public })}
        >
          <p>
            {state.public ? "Anyone can" : "Let anyone"} watch and replay this fight without a
            token. Hidden sheets stay hidden.
          </p>
        </Ruling>
      </Fold>
      <Fold title="Webhook">
        <Webhook />
      </Fold>
      {!finished && (
        <Fold title="End the fight">
          <Ending />
        </Fold>
      )}
      {!state.next && (
        <Fold title="Next fight with this party">
          <NextFight />
        </Fold>
      )}
    </>
  );
}

function Adding() {
  const entrants = useEntrants(useFight().rules, [{ control: "gm" }]);
  return (
    <Ruling
      type="add_fighters"
      submit="Send them in"
      shape={(_, form) => ({ fighters: entrants.read(form) })}
    >
      {entrants.list}
    </Ruling>
  );
}

function Options() {
  const { rules, state } = useFight();
  const fields = fieldsOf(rules.options, state.options).filter(
    ({ name }) => name !== "unseal_at_end",
  );
  return (
    <Ruling
      key={JSON.stringify(state.options)}
      type="edit_options"
      submit="Save the options"
      fields={[...fields, REASON]}
      shape={(values) => ({ options: changedValues(fields, values), reason: values.reason })}
    />
  );
}

const COMINGS_AND_GOINGS = ["witness_enlisted", "witness_left", "seat_readmitted"];

function Witnesses() {
  const fight = useFight();
  const { state, client, act } = fight;
  const silent = silentWitnesses(fight);
  const others = state.witnesses.filter(({ id }) => !silent.some((each) => each.id === id));
  // A client that the GM has dropped stays out until it is readmitted.
  const dropped = (seat: string) => {
    const last = client.history.events.findLast(
      (event) => COMINGS_AND_GOINGS.includes(event.type) && "seat" in event && event.seat === seat,
    );
    return last?.type === "witness_left" && last.reason === "dropped";
  };
  const out = Object.entries(state.seats).filter(([seat, { strikes }]) => strikes || dropped(seat));
  return (
    <>
      <p>Drop a witness whose browser holds up the dice.</p>
      <ul class="rows">
        {[...silent, ...others].map(({ id, seat }, place) => (
          <li key={id}>
            <span>
              {seatName(state, seat)} {place < silent.length && <b>has not answered</b>}
            </span>
            <button onClick={() => act({ type: "drop_witness", witness: id })}>
              Drop<span class="unseen"> {seatName(state, seat)}</span>
            </button>
          </li>
        ))}
        {out.map(([seat, { name, strikes }]) => (
          <li key={seat}>
            <span>
              {name} {strikes ? "has missed a draw" : "was dropped"}
            </span>
            <button onClick={() => act({ type: "readmit", seat })}>
              Readmit<span class="unseen"> {name}</span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function Ending() {
  const { state } = useFight();
  const sides = [...new Set(fightersOf(state).map(({ side }) => side))];
  const choices: Choice[] = [
    ["", "The last side in, or else a draw"],
    ...sides.map((side): Choice => [side, state.fighters[side]?.name ?? side]),
  ];
  return (
    <Ruling
      danger
      type="end"
      submit="End it now"
      fields={[{ name: "winner", label: "Winner", choices, wide: true }, REASON]}
    />
  );
}
