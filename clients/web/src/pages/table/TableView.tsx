import { useState } from "preact/hooks";
import { fightersOf, useFight } from "../context/fight";
import { GmPanel } from "../gm/GmPanel";
import { Board, type Offer, type SeekHex } from "../components/fight/Board";
import { Fighters } from "../components/fight/Fighters";
import { within } from "../components/fight/hexes";
import { Lobby } from "./Lobby";
import { Chat, LastRoll, Log } from "../components/fight/Log";
import { Prompt } from "./Prompt";
import { Presence, SeatTools } from "./SeatTools";
import { Track } from "../components/fight/Track";
import { useChoice } from "./useChoice";

export function TableView() {
  const { state, prompt, plays, isGm } = useFight();
  const choice = useChoice();
  const [panel, setPanel] = useState("Log");
  const [seeker, seekHex] = useState<Parameters<SeekHex>[0]>();
  const panels = ["Log", ...(plays ? ["Dice & orders"] : []), ...(plays && isGm ? ["GM"] : [])];
  const placing: Offer | undefined = seeker && {
    ...seeker,
    hexes: within(state.options.board_radius ?? 8),
    sought: true,
  };
  return (
    <div class={fightersOf(state).length === 2 ? "table duel" : "table"}>
      <div class="stage">
        <section class="card arena" aria-label="The board">
          <Track state={state} />
          <Board
            state={state}
            acting={prompt?.fighter}
            target={choice.offered ? choice.target : undefined}
            offer={placing ?? choice.offer}
            onFighter={(target) => choice.amend({ target })}
          />
          <LastRoll voided={state.voided} />
        </section>
        {state.status === "lobby" ? <Lobby /> : <Prompt choice={choice} />}
      </div>
      <div class="roster">
        <Fighters state={state} acting={prompt?.fighter} />
        <Presence />
      </div>
      <section class="card side" aria-label="Log and tools">
        {panels.length > 1 && (
          <div class="tabs">
            {panels.map((name) => (
              <button key={name} aria-pressed={name === panel} onClick={() => setPanel(name)}>
                {name}
                {name === "GM" && state.disputes.length > 0 && (
                  <span class="count">
                    {state.disputes.length}
                    <span class="unseen"> disputed</span>
                  </span>
                )}
              </button>
            ))}
          </div>
        )}
        {panel === "Log" && <Log voided={state.voided} />}
        {panel === "Log" && plays && <Chat />}
        {panel === "Dice & orders" && <SeatTools onRolled={() => setPanel("Log")} />}
        {panel === "GM" && <GmPanel seekHex={seekHex} />}
      </section>
    </div>
  );
}
