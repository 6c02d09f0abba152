import { useState } from "preact/hooks";
import { fightersOf, type Hex, useSitting } from "../fight/sitting";
import { GmPanel } from "../gm/GmPanel";
import { Board, type Offer } from "./Board";
import { Fighters } from "./Fighters";
import { within } from "./hexes";
import { Lobby } from "./Lobby";
import { Chat, LastRoll, Log } from "./Log";
import { Prompt } from "./Prompt";
import { Presence, SeatTools } from "./SeatTools";
import { Track } from "./Track";
import { useChoosing } from "./useChoosing";

/** Asks for any hex of the board, as the GM does to place a fighter. Undefined stops asking. */
export type SeekHex = (seeker?: { chosen?: Hex; choose(hex: Hex): void }) => void;

export function TableView() {
  const { state, prompt, plays, isGm } = useSitting();
  const choosing = useChoosing();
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
            target={choosing.offered ? choosing.target : undefined}
            offer={placing ?? choosing.offer}
            onFighter={(target) => choosing.amend({ target })}
          />
          <LastRoll voided={state.voided} />
        </section>
        {state.status === "lobby" ? <Lobby /> : <Prompt choosing={choosing} />}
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
