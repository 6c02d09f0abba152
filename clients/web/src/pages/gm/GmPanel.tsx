import { useState } from "preact/hooks";
import { fightersOf, useSitting } from "../fight/sitting";
import { Picker } from "../forms/Form";
import { complain } from "../parts/Toasts";
import type { SeekHex } from "../table/TableView";
import { DisputeRuling } from "./Disputes";
import { FighterTools } from "./FighterTools";
import { FightTools } from "./FightTools";
import { lastChoice } from "./Rewind";
import { rule } from "./Ruling";

export function GmPanel({ seekHex }: { seekHex: SeekHex }) {
  const sitting = useSitting();
  const { state, finished, act, showLinks, showRoll } = sitting;
  const [picked, setPicked] = useState<string>();
  const all = fightersOf(state);
  const fighter = all.find(({ id }) => id === picked) ?? all[0];
  const paused = state.paused_at !== null;
  const undone = lastChoice(sitting);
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
              event.detail < 2 && rule(sitting, { type: "rewind", prompt: undone }).catch(complain)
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
