/** The GM's controls over the fight as a whole. */
import { fightersOf, nameOf, seatName, useSitting } from "../fight/sitting";
import { useEntrants } from "../forms/entrants";
import { changedValues, type Choice } from "../forms/fields";
import { fieldsOf } from "../forms/schemas";
import { Fold } from "../parts/Fold";
import { NextFight } from "./NextFight";
import { Rewind } from "./Rewind";
import { REASON, Ruling } from "./Ruling";
import { Webhook } from "./Webhook";

export function FightTools() {
  const { state, finished } = useSitting();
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
  const entrants = useEntrants(useSitting().rules, [{ control: "gm" }]);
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
  const { rules, state } = useSitting();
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

function Witnesses() {
  const { state, draw, act } = useSitting();
  const struck = Object.entries(state.seats).filter(([, seat]) => seat.strikes);
  return (
    <>
      <p>Drop a witness whose browser holds up the dice.</p>
      <ul class="rows">
        {state.witnesses.map(({ id, seat }) => (
          <li key={id}>
            <span>
              {seatName(state, seat)} {draw?.waiting_for.includes(id) && <b>has not answered</b>}
            </span>
            <button onClick={() => act({ type: "drop_witness", witness: id })}>
              Drop<span class="unseen"> {seatName(state, seat)}</span>
            </button>
          </li>
        ))}
        {struck.map(([seat, { name }]) => (
          <li key={seat}>
            <span>{name} has missed a draw</span>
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
  const { state } = useSitting();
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
