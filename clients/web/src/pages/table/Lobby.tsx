import { fightersOf, runs, useFight } from "../context/fight";
import { HIDDEN } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { fieldsOf } from "../components/forms/schemas";
import { SheetForm } from "../components/fight/SheetForm";
import { ActionButton } from "../components/actions";
import { Copyable } from "../components/sharing";
import { navigate } from "../navigation";
import { sendOnce } from "../retries";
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
            <ActionButton class="primary" onPress={() => act({ type: "start" })}>
              Start the fight
            </ActionButton>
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
      {plays && !isGm && <OwnLink />}
    </section>
  );
}

function OwnLink() {
  const { id, seat } = useFight();
  const links = storage.links(id);
  const [own, invite] = [links.get(seat), links.get("invite")];
  return (
    <>
      {own && (
        <Fold title="Your own link, for another device">
          <Copyable label="Your own link" text={own} />
        </Fold>
      )}
      {invite && <a href={`?join#${tokenOf(invite)}`}>Someone else is joining from this browser</a>}
    </>
  );
}

const BASICS: Field[] = [
  { name: "name", label: "Your fighter's name", required: true },
  { name: "side", label: "Side", initial: "party" },
];

function Joining() {
  const { id, api, rules } = useFight();
  const sheet = [...fieldsOf(rules.sheet), HIDDEN];
  const own = storage.ownToken(id);
  return (
    <section class="card prompt mine" aria-label="The lobby">
      <h2>Join this fight</h2>
      {own && (
        <p>
          This browser has joined before. <a href={`/fights/${id}#${own}`}>Go back to that seat</a>
        </p>
      )}
      <Form
        fields={BASICS}
        submit="Join"
        onSubmit={async (basics, form) => {
          const { hidden, ...figures } = readFields(form, sheet, "sheet.");
          const joining = { name: "", ...basics, hidden: !!hidden, sheet: figures };
          const seated = await sendOnce("join", (key) => api.join(joining, key));
          storage.rememberJoined(id, seated);
          navigate(`/fights/${id}#${seated.token}`, { replace: true });
        }}
      >
        <MoreFields title="Sheet" fields={sheet} prefix="sheet." />
      </Form>
    </section>
  );
}
