/** Lists a campaign's fights: those under way, with whose move it is, and those that are over. */
import { useState } from "preact/hooks";
import type { Wire } from "../../client";
import { Dialog } from "../components/Dialog";
import { Panel } from "../components/Panel";
import { awaits, freeIn, isUnderWay, namesOf, useCampaign } from "../context/campaign";
import { useDiscardDrafts, useDraft } from "../context/drafts";
import { addressOf } from "../navigation";
import { when } from "../wording";
import { Latecomers } from "./Latecomers";
import { StartFight } from "./StartFight";

const LISTED = 10;

export function FightsUnderWay() {
  const campaign = useCampaign();
  const [starting, setStarting] = useDraft("starting a fight", false);
  const discardDrafts = useDiscardDrafts();
  function started() {
    setStarting(undefined);
    discardDrafts("Start a fight");
  }
  const going = campaign.fights.filter(isUnderWay);
  const start = campaign.runs && freeIn(campaign).length > 0 && (
    <button class="primary" aria-haspopup="dialog" onClick={() => setStarting(true)}>
      Start a fight
    </button>
  );
  return (
    <Panel title="Under way" aside={start}>
      {!going.length && (
        <p class="empty">
          No fight is under way.{!campaign.isGm && " The next one will show here when it starts."}
        </p>
      )}
      <ul class="rows">
        {going.map((fight) => {
          const mine = awaits(campaign, fight);
          return (
            <li key={fight.id} aria-label={fight.title}>
              <div class="about">
                <b>{fight.title}</b>
                <small>{namesOf(campaign, fight.party)}</small>
                <span class={mine ? "runner you" : undefined}>{whoseMove(fight, mine)}</span>
                <small>{timing(fight)}</small>
                <PassedOver fight={fight} />
                <Latecomers fight={fight} />
              </div>
              <a
                class={mine ? "button primary" : "button"}
                href={addressOf(fight.id) + location.hash}
              >
                {mine ? "Play" : "Open"}
                <span class="unseen"> {fight.title}</span>
              </a>
            </li>
          );
        })}
      </ul>
      {starting && campaign.runs && (
        <Dialog title="Start a fight" onClose={() => setStarting(undefined)}>
          <StartFight onStarted={started} />
        </Dialog>
      )}
    </Panel>
  );
}

function whoseMove({ status, paused, awaiting }: Wire.CampaignOuting, mine: boolean): string {
  if (status === "lobby") return "In the lobby, until the GM starts it";
  if (paused || !awaiting) return paused ? "Paused" : "Under way";
  const { seat, name } = awaiting;
  if (mine) return name ? `● Your turn, as ${name}` : "● Your ruling";
  const runner = seat === "gm" ? "the GM" : seat === null ? "a bot" : undefined;
  return `Waiting for ${runner && name ? `${runner} (${name})` : (runner ?? name)}`;
}

function timing({ round, paused, awaiting }: Wire.CampaignOuting): string {
  const { since, deadline } = (!paused && awaiting) || {};
  const time = deadline ? `until ${when(deadline)}` : since && `since ${when(since)}`;
  return [round && `Round ${round}`, time].filter(Boolean).join(", ");
}

function PassedOver({ fight: { passed_over } }: { fight: Wire.CampaignOuting }) {
  const campaign = useCampaign();
  if (!passed_over.length) return null;
  return (
    <small>
      Changed after its end. {namesOf(campaign, passed_over)} had moved on, and kept the earlier
      results.
    </small>
  );
}

export function PastFights() {
  const campaign = useCampaign();
  const [all, setAll] = useState(false);
  const past = campaign.fights.filter((fight) => !isUnderWay(fight)).reverse();
  const { previous } = campaign;
  if (!past.length && !previous) return null;
  return (
    <Panel title="Past fights">
      <ul class="rows">
        {past.slice(0, all ? undefined : LISTED).map((fight) => (
          <li key={fight.id}>
            <div class="about">
              {fight.deleted ? (
                <b>{fight.title}</b>
              ) : (
                <a href={addressOf(fight.id, "replay") + location.hash}>{fight.title}</a>
              )}
              <small>
                {when(fight.began)} · {namesOf(campaign, fight.party)}
              </small>
              <PassedOver fight={fight} />
            </div>
            <span class="chips">
              {fight.deleted && <span class="tag warn">Deleted</span>}
              <span class="tag">{resultOf(fight)}</span>
            </span>
          </li>
        ))}
      </ul>
      {!all && past.length > LISTED && (
        <button onClick={() => setAll(true)}>Show older fights</button>
      )}
      {previous && (
        <p>
          Earlier fights are in{" "}
          <a href={addressOf(previous) + location.hash}>the campaign before</a>.
        </p>
      )}
    </Panel>
  );
}

const resultOf = ({ status, winner }: Wire.CampaignOuting) =>
  status === "abandoned" ? "Not finished" : winner === null ? "Drawn" : `Won by ${winner}`;
