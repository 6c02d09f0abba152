/** Offers the GM's controls over the fight as a whole. */
import { fightersOf, nameOf, useFight } from "../context/fight";
import type { Entries } from "../components/forms/Control";
import { useEntrants } from "../components/forms/entrants";
import { changedValues, type Choice } from "../components/forms/fields";
import { isSurprise } from "../components/forms/Opening";
import { optionFields } from "../components/forms/schemas";
import { Fold } from "../components/Fold";
import { hasMaps } from "../components/map/MapFields";
import { useNextFight } from "../components/fight/useNextFight";
import { MakeCampaign } from "./MakeCampaign";
import { MapTools } from "./MapTools";
import { NextFight } from "./NextFight";
import { Rewind } from "./Rewind";
import { REASON, Ruling } from "../components/fight/Ruling";
import { Seats } from "./Seats";
import { Webhook } from "./Webhook";

export function FightTools() {
  const { state, rules, finished, campaign } = useFight();
  const next = useNextFight();
  return (
    <>
      <Fold title="Rewind">
        <Rewind />
      </Fold>
      {!finished && (
        <Fold title="Add fighters">
          {campaign && (
            <p class="note">
              These are guests, for this fight alone. To bring in one of the campaign's characters,
              open <b>Party</b> and press <b>Add a latecomer</b>.
            </p>
          )}
          <Adding />
        </Fold>
      )}
      {!finished && hasMaps(rules) && (
        <Fold title="Map and doors">
          <MapTools />
        </Fold>
      )}
      <Fold title="Options and timer">
        <Options />
      </Fold>
      <Fold title="Witnesses and seats">
        <Seats />
      </Fold>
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
          draft="publish"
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
      {finished && !next && !campaign && (
        <Fold title="Make this party a campaign">
          <MakeCampaign />
        </Fold>
      )}
      {!next && !campaign && (
        <Fold title="Next fight with this party">
          <NextFight />
        </Fold>
      )}
    </>
  );
}

function Adding() {
  const entrants = useEntrants(useFight().rules, [{ control: "gm" }]);
  function submit(entries: Entries) {
    const held = entrants.pieces(entries).map(({ key }) => !!entries[`${key}.reserve`]);
    if (!held.includes(true)) return "Send them in";
    return held.includes(false) ? "Send some in, and hold the rest" : "Hold them in reserve";
  }
  return (
    <Ruling
      type="add_fighters"
      draft="adding"
      submit={submit}
      shape={(_, form) => ({ fighters: entrants.read(form) })}
      onDone={entrants.restart}
    >
      {entrants.list}
    </Ruling>
  );
}

function Options() {
  const { rules, state } = useFight();
  const fields = optionFields(rules, state.options).filter(
    (field) => field.name !== "unseal_at_end" && (state.status === "lobby" || !isSurprise(field)),
  );
  return (
    <Ruling
      type="edit_options"
      submit="Save the options"
      fields={[...fields, REASON]}
      shape={(values) => ({ options: changedValues(fields, values), reason: values.reason })}
    />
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
