import { ActionButton } from "../components/actions";
import { useDraft } from "../context/drafts";
import { fightersOf, useFight } from "../context/fight";
import { Picker } from "../components/forms/Form";
import type { SeekHex } from "../components/fight/Board";
import { DisputeRuling } from "../components/fight/Disputes";
import { FighterTools } from "./FighterTools";
import { FightTools } from "./FightTools";
import { lastChoice } from "./Rewind";
import { rule } from "../components/fight/Ruling";

export function GmPanel({ seekHex }: { seekHex: SeekHex }) {
  const fight = useFight();
  const { state, act, showLinks, showRoll } = fight;
  const [picked, setPicked] = useDraft<string | undefined>("fighter", undefined);
  const all = fightersOf(state);
  const fighter = all.find(({ id }) => id === picked) ?? all[0];
  const paused = state.paused_at !== null;
  const undone = lastChoice(fight);
  return (
    <div class="tools">
      <div class="padded row">
        <button onClick={showLinks}>Links</button>
        {state.status === "live" && (
          <ActionButton class="pause" onPress={() => act({ type: paused ? "resume" : "pause" })}>
            {paused ? "Resume" : "Pause"}
          </ActionButton>
        )}
        {undone && (
          <ActionButton onPress={() => rule(fight, { type: "rewind", prompt: undone })}>
            Undo last choice
          </ActionButton>
        )}
      </div>
      {state.disputes.map((dispute) => (
        <div class="padded stack dispute" key={dispute.id}>
          <DisputeRuling dispute={dispute} />
          <button onClick={() => showRoll(dispute.roll)}>Look at the roll</button>
        </div>
      ))}
      {fighter && (
        <section aria-label="One fighter">
          <div class="padded">
            <Picker
              label="Rule on a fighter"
              value={fighter.id}
              choices={all.map(({ id, name }) => [id, name])}
              onPick={setPicked}
            />
          </div>
          <FighterTools {...{ fighter, seekHex }} />
        </section>
      )}
      <h3 class="padded">The whole fight</h3>
      <FightTools />
    </div>
  );
}
