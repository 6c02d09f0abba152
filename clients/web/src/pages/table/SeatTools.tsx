/** Offers what a seat can do outside its prompts. */
import { useState } from "preact/hooks";
import type { Wire } from "../../client";
import { type Fighter, fightersOf, runs, seatName, useFight } from "../context/fight";
import { shouldWitness } from "../context/witnessing";
import { type Choice, type Field } from "../components/forms/fields";
import { Form, Picker } from "../components/forms/Form";
import { storage } from "../storage";
import { Fold } from "../components/Fold";
import { PlanList } from "../plans/Plans";
import type { Planner } from "../plans/usePlanner";
import { counted, phrase } from "../wording";

const DICE_HINT = "Such as 2d6+1, 1d8+1d6, 4d6kh3 or 4dF";

export function SeatTools({ planner, onRolled }: { planner: Planner; onRolled(): void }) {
  const fight = useFight();
  const { state, client, isGm, finished } = fight;
  const own = fightersOf(state).filter((each) => isGm || runs(fight, each.id));
  const choices = own.map(({ id, name }): Choice => [id, name]);
  const roll: Field[] = [
    { name: "dice", label: "Dice", required: true, initial: "1d20", hint: DICE_HINT },
    { name: "label", label: "What for" },
    { name: "needed", label: "Number needed", kind: "integer" },
    { name: "under", label: "Roll at or under it", kind: "switch" },
  ];
  if (isGm || own.length > 1) {
    roll.push({ name: "fighter", label: "For", choices: [["", "Nobody"], ...choices] });
  }
  if (state.options.dice === "table") {
    const hint = "As printed, such as 3 0 or + - 0. Blank lets the server roll";
    roll.push({ name: "faces", label: "Real dice", hint });
  }
  const readers = isGm ? "you" : "you and the GM";
  const hint = `All see that you rolled, but only ${readers} can read it, until it is unsealed`;
  roll.push({ name: "secret", label: "Secret", kind: "switch", hint });
  const standing = own.filter((each) => !each.out);
  return (
    <div class="tools">
      <div class="padded stack">
        <h3>Free roll</h3>
        <Form
          fields={roll}
          submit="Roll"
          onSubmit={({ faces: typed_faces, ...values }, _, id) =>
            client.send({ type: "roll", ...values, typed_faces } as Wire.Command, id).then(onRolled)
          }
        />
      </div>
      {!finished && standing.length > 0 && (
        <>
          {!!fight.rules.plan_actions?.length && (
            <Fold title="Plans">
              <PlanList planner={planner} />
            </Fold>
          )}
          <Fold title="Standing orders">
            <Orders fighters={standing} />
          </Fold>
          <Fold title="Yield">
            <Form
              danger
              submit="Give up the fight"
              fields={[
                { name: "fighter", label: "Fighter", choices: standing.map((f) => [f.id, f.name]) },
                { name: "reason", label: "Last words" },
              ]}
              onSubmit={(values, _, id) => client.send({ type: "yield", ...values }, id)}
            />
          </Fold>
        </>
      )}
      <Fold title="Witnessing">
        <p>
          While this page is in view it adds a secret of its own to every roll, so that not even the
          host can choose or foresee the dice.
        </p>
        <label class="tick">
          <input
            type="checkbox"
            checked={storage.witnesses()}
            onChange={({ currentTarget: { checked } }) => {
              storage.setWitnesses(checked);
              client.setWitnessing(shouldWitness());
            }}
          />
          Witness the dice from this browser
        </label>
      </Fold>
    </div>
  );
}

function Orders({ fighters }: { fighters: Fighter[] }) {
  const { state, rules, act } = useFight();
  const [picked, setPicked] = useState<string>();
  const fighter = (fighters.find(({ id }) => id === picked) ?? fighters[0])?.id ?? "";
  const kinds = rules.prompts.filter(({ id }) => id !== "dice" || state.options.dice === "table");
  return (
    <div class="fields">
      {fighters.length > 1 && (
        <Picker
          label="Orders for"
          value={fighter}
          choices={fighters.map(({ id, name }) => [id, name])}
          onPick={setPicked}
        />
      )}
      {kinds.map(({ id: kind, name, orders }) => (
        <Picker
          key={kind}
          label={name}
          value={state.orders[fighter]?.[kind]?.split(":")[0] ?? ""}
          choices={[
            ["", "Ask me"],
            ["@default", "Always: its default"],
            ...orders.map((order): Choice => [order, `Always: ${phrase(order)}`]),
          ]}
          onPick={(option) => act({ type: "set_orders", fighter, kind, option: option || null })}
        />
      ))}
    </div>
  );
}

export function Presence() {
  const { state, client } = useFight();
  const { presence } = client;
  const watchers = (presence.spectator ?? 0) + (presence.invite ?? 0);
  if (client.connection !== "live") return null;
  return (
    <section class="presence" aria-label="Who is connected">
      {["gm", ...Object.keys(state.seats)].map((seat) => (
        <span key={seat} class={presence[seat] ? "runner online" : "runner away"}>
          <bdi>{seatName(state, seat)}</bdi>
          <span class="unseen">{presence[seat] ? " is online" : " is away"}</span>
        </span>
      ))}
      {watchers > 0 && <span>{counted(watchers, "spectator")}</span>}
      {client.witnessing && <span class="witnessing">✓ You are witnessing the dice</span>}
    </section>
  );
}
