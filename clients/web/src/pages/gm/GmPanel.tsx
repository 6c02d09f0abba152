import { ActionButton } from "../components/actions";
import { useDraft } from "../context/drafts";
import { fightersOf, useFight } from "../context/fight";
import { Picker } from "../components/forms/Form";
import type { SeekHex } from "../components/fight/board/Board";
import { DisputeRuling } from "../components/fight/Disputes";
import { Fold } from "../components/Fold";
import { Effects } from "./Effects";
import { useKnownEffects } from "./knownEffects";
import { TurnOrder } from "./TurnOrder";
import { FighterTools } from "./FighterTools";
import { FightTools } from "./FightTools";
import { Reserves } from "./Reserves";
import { UndoButton } from "./Rewind";

export function GmPanel({ seekHex }: { seekHex: SeekHex }) {
  const { state, rules, finished, act, showLinks, showRoll } = useFight();
  const [picked, setPicked] = useDraft<string | undefined>("fighter", undefined);
  const all = fightersOf(state);
  const fighter = all.find(({ id }) => id === picked) ?? all[0];
  const known = useKnownEffects();
  const paused = state.paused_at !== null;
  return (
    <div class="tools">
      <div class="padded row">
        <button onClick={showLinks}>Links</button>
        {state.status === "live" && (
          <ActionButton class="pause" onPress={() => act({ type: paused ? "resume" : "pause" })}>
            {paused ? "Resume" : "Pause"}
          </ActionButton>
        )}
        <UndoButton />
      </div>
      {state.disputes.map((dispute) => (
        <div class="padded stack dispute" key={dispute.id}>
          <DisputeRuling dispute={dispute} />
          <button onClick={() => showRoll(dispute.roll)}>Look at the roll</button>
        </div>
      ))}
      {rules.takes_effects && (
        <Fold title="Effects">
          <Effects known={known} />
        </Fold>
      )}
      {rules.takes_order && !finished && (
        <Fold title="Turn order">
          <TurnOrder />
        </Fold>
      )}
      <Reserves seekHex={seekHex} />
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
