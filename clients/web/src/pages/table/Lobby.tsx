import { fightersOf, runs, useFight } from "../context/fight";
import { HIDDEN } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { fieldsOf } from "../components/forms/schemas";
import { SheetForm } from "../components/fight/SheetForm";
import { storage, tokenOf } from "../storage";
import { Fold } from "../components/Fold";
import { counted } from "../wording";

export function Lobby() {
  const fight = useFight();
  const { state, seat, isGm, plays, act, showLinks } = fight;
  if (seat === "invite") return <Joining />;
  const all = fightersOf(state).filter((each) => !each.out);
  return (
    <section class="card prompt" aria-label="The lobby">
      <div class="prompt-head">
        <div aria-live="polite">
          <h2>In the lobby</h2>
          <p>
            {counted(all.length, "fighter")} so far. {!isGm && "The GM will start the fight."}
          </p>
        </div>
        {isGm && plays && (
          <div class="row">
            <button onClick={showLinks}>Invite players</button>
            <button class="primary" onClick={() => act({ type: "start" })}>
              Start the fight
            </button>
          </div>
        )}
      </div>
      {all
        .filter((fighter) => plays && !isGm && runs(fight, fighter.id))
        .map((fighter) => (
          <Fold key={fighter.id} title={`Edit the sheet of ${fighter.name}`}>
            <SheetForm fighter={fighter} />
          </Fold>
        ))}
    </section>
  );
}

const BASICS: Field[] = [
  { name: "name", label: "Your fighter's name", required: true },
  { name: "side", label: "Side", initial: "party" },
];

function Joining() {
  const { id, api, rules, state } = useFight();
  const sheet = [...fieldsOf(rules.sheet), HIDDEN];
  // A GM's browser knows every seat's link, and has joined as none of them.
  const known = storage.links(id);
  const taken = known.has("gm") ? [] : [...known].filter(([seat]) => state.seats[seat]);
  return (
    <section class="card prompt mine" aria-label="The lobby">
      <h2>Join this fight</h2>
      {taken.map(([seat, link]) => (
        <p key={seat}>
          You have already joined.{" "}
          <a href={`#${tokenOf(link)}`}>Carry on as {state.seats[seat]?.name}</a>
        </p>
      ))}
      <Form
        fields={BASICS}
        submit="Join"
        onSubmit={async (basics, form) => {
          const { hidden, ...figures } = readFields(form, sheet, "sheet.");
          const joining = { name: "", ...basics, hidden: !!hidden, sheet: figures };
          const { seat, link, token } = await api.join(joining);
          storage.remember(id, { [seat]: link });
          location.replace(`#${token}`);
        }}
      >
        <MoreFields title="Sheet" fields={sheet} prefix="sheet." />
      </Form>
    </section>
  );
}
