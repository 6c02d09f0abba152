import { useEffect, useRef, useState } from "preact/hooks";
import { useFight } from "../context/fight";
import { GmPanel } from "../gm/GmPanel";
import { Board, type Offer, type SeekHex } from "../components/fight/board/Board";
import { Fighters } from "../components/fight/Fighters";
import { within } from "../components/fight/board/hexes";
import { Lobby } from "./Lobby";
import { useHeldHeight } from "../components/hooks";
import { awaitsRuling, RulingBanner } from "./Adjudication";
import { Chat } from "./Chat";
import { DraftScope, useDraft } from "../context/drafts";
import { Log } from "../components/fight/Log";
import { PlanDialog } from "../plans/PlanDialog";
import { usePlanner } from "../plans/usePlanner";
import { Prompt } from "./Prompt";
import { Presence, SeatTools } from "./SeatTools";
import { LastRoll } from "../components/fight/LastRoll";
import { Track } from "../components/fight/Track";
import { useChoice } from "./useChoice";

interface Props {
  unreadChat: { count: number; markRead(): void };
}

export function TableView({ unreadChat }: Props) {
  const { state, plays, isGm } = useFight();
  const choice = useChoice();
  const planner = usePlanner();
  const strip = useHeldHeight<HTMLDivElement>(choice.question);
  const [panel, setPanel] = useDraft("panel", "Log");
  useEffect(() => {
    if (panel === "Log" && unreadChat.count) unreadChat.markRead();
  });
  const [seeker, seekHex] = useState<Parameters<SeekHex>[0]>();
  const panels = ["Log", ...(plays ? ["Dice & orders"] : []), ...(plays && isGm ? ["GM"] : [])];
  const placing: Offer | undefined = seeker && {
    ...seeker,
    hexes: within(state.options.board_radius ?? 8),
    sought: true,
  };
  const side = useRef<HTMLElement>(null);
  function showPanel() {
    setPanel("GM");
    side.current?.querySelector<HTMLElement>(".tabs > :last-child")?.focus({ preventScroll: true });
    requestAnimationFrame(() => side.current?.scrollIntoView({ block: "nearest" }));
  }
  return (
    <div class="table">
      {choice.offered && awaitsRuling(choice.prompt) && <RulingBanner />}
      <div class="stage">
        <section class="card arena" aria-label="The board">
          <Track state={state} acting={choice.prompt?.fighter} />
          <Board
            state={state}
            acting={choice.prompt?.fighter}
            target={choice.offered ? choice.target : undefined}
            offer={placing ?? choice.offer}
            choices={choice.hexes}
            reach={choice.reach.shown}
            live
            onFighter={(target) => choice.amend({ target })}
          />
          <div class="strip" ref={strip}>
            <LastRoll voided={state.voided} />
          </div>
        </section>
        {state.status === "lobby" ? <Lobby /> : <Prompt {...{ choice, planner, showPanel }} />}
      </div>
      <div class="roster">
        <Fighters state={state} acting={choice.prompt?.fighter} />
        <Presence />
      </div>
      <section ref={side} class="card side" aria-label="Log and tools">
        {panels.length > 1 && (
          <div class="tabs">
            {panels.map((name) => (
              <button key={name} aria-pressed={name === panel} onClick={() => setPanel(name)}>
                {name}
                {name === "GM" && <Count count={state.disputes.length} of="disputed" />}
                {name === "Log" && panel !== "Log" && (
                  <Count count={unreadChat.count} of="unread" />
                )}
              </button>
            ))}
          </div>
        )}
        {panel === "Log" && <Log voided={state.voided} />}
        {panel === "Log" && plays && <Chat />}
        {panel === "Dice & orders" && (
          <SeatTools planner={planner} onRolled={() => setPanel("Log")} />
        )}
        {panel === "GM" && (
          <DraftScope name="GM">
            <GmPanel seekHex={seekHex} />
          </DraftScope>
        )}
      </section>
      {planner.draft && <PlanDialog planner={planner} draft={planner.draft} />}
    </div>
  );
}

function Count({ count, of }: { count: number; of: string }) {
  if (!count) return null;
  return (
    <span class="count">
      {count}
      <span class="unseen"> {of}</span>
    </span>
  );
}
