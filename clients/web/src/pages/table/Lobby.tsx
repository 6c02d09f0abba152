import { fightersOf, runs, useSitting } from "../fight/sitting";
import { HIDDEN } from "../forms/entrants";
import { type Field, readFields } from "../forms/fields";
import { Form, MoreFields } from "../forms/Form";
import { fieldsOf } from "../forms/schemas";
import { SheetForm } from "../gm/FighterTools";
import { memory, tokenOf } from "../memory";
import { Fold } from "../parts/Fold";
import { counted } from "../wording";

export function Lobby() {
  const sitting = useSitting();
  const { state, seat, isGm, plays, act, showLinks } = sitting;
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
        .filter((fighter) => plays && !isGm && runs(sitting, fighter.id))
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
  const { id, api, rules, state } = useSitting();
  const sheet = [...fieldsOf(rules.sheet), HIDDEN];
  // A GM's browser knows every seat's link, and has joined as none of them.
  const known = memory.links(id);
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
          memory.remember(id, { [seat]: link });
          location.replace(`#${token}`);
        }}
      >
        <MoreFields title="Sheet" fields={sheet} prefix="sheet." />
      </Form>
    </section>
  );
}
