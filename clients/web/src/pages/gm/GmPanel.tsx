import { useState } from "preact/hooks";
import { fightersOf, useFight } from "../context/fight";
import { Picker } from "../components/forms/Form";
import { toastError } from "../components/Toasts";
import type { SeekHex } from "../components/fight/Board";
import { DisputeRuling } from "../components/fight/Disputes";
import { FighterTools } from "./FighterTools";
import { FightTools } from "./FightTools";
import { lastChoice } from "./Rewind";
import { rule } from "../components/fight/Ruling";

export function GmPanel({ seekHex }: { seekHex: SeekHex }) {
  const fight = useFight();
  const { state, finished, act, showLinks, showRoll } = fight;
  const [picked, setPicked] = useState<string>();
  const all = fightersOf(state);
  const fighter = all.find(({ id }) => id === picked) ?? all[0];
  const paused = state.paused_at !== null;
  const undone = lastChoice(fight);
  return (
    <div class="tools">
      <div class="padded row">
        {state.status === "live" && (
          <button onClick={() => act({ type: paused ? "resume" : "pause" })}>
            {paused ? "Resume" : "Pause"}
          </button>
        )}
        {undone && (
          <button
            onClick={(event) =>
              event.detail < 2 && rule(fight, { type: "rewind", prompt: undone }).catch(toastError)
            }
          >
            Undo last choice
          </button>
        )}
        <button onClick={showLinks}>Links</button>
      </div>
      {state.disputes.map((dispute) => (
        <div class="padded stack dispute" key={dispute.id}>
          <DisputeRuling dispute={dispute} />
          <button onClick={() => showRoll(dispute.roll)}>Look at the roll</button>
        </div>
      ))}
      {fighter && !finished && (
        <section aria-label="One fighter">
          <div class="padded">
            <Picker
              label="Rule on a fighter"
              value={fighter.id}
              choices={all.map(({ id, name }) => [id, name])}
              onPick={setPicked}
            />
          </div>
          <FighterTools key={fighter.id} {...{ fighter, seekHex }} />
        </section>
      )}
      <h3 class="padded">The whole fight</h3>
      <FightTools />
    </div>
  );
}
