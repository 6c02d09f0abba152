import type { Wire } from "../../../client";
import { useFight } from "../../context/fight";
import { counted } from "../../wording";
import { CampaignRewind } from "./CampaignRewind";
import { isTold, narrated } from "./Log";
import { changes, isRuling } from "./moments";

const MOST_LISTED = 200;

/** Lists what a rewind to this prompt would undo. The list follows the fight as it goes on. */
export function WillUndo({ prompt }: { prompt: number }) {
  const { client, rules, finished, campaign } = useFight();
  const { undone, restored } = changes(client.history.events, prompt);
  const told = (events: Wire.LoggedEvent[]) => events.filter((each) => isTold(each, rules.display));
  const rulings = undone.filter(isRuling).length;
  const freeRolls = undone.filter(isWholeFreeRoll).length;
  const lost = [
    rulings > 0 && `${counted(rulings, "ruling")} of the GM's`,
    freeRolls > 0 && counted(freeRolls, "free roll"),
  ].filter(Boolean);
  return (
    <div class="will-undo stack">
      {finished && <p class="note warn">This cancels the fight's result, and play goes on.</p>}
      {finished && campaign && <CampaignRewind campaign={campaign} />}
      {lost.length > 0 && <p class="note warn">This undoes {lost.join(" and ")}.</p>}
      <Listed title="This will be undone" events={told(undone)} />
      {!told(undone).length && <p>Nothing will be undone.</p>}
      <Listed title="This was rewound, and will count again" events={told(restored)} />
    </div>
  );
}

const isWholeFreeRoll = (event: Wire.LoggedEvent) =>
  event.type === "expression_rolled" || (event.type === "dice_rolled" && event.purpose === "free");

/** Lists the events. A long list is cut short, but never leaves out a ruling. */
function Listed({ title, events }: { title: string; events: Wire.LoggedEvent[] }) {
  const shown = events.filter((event, index) => index < MOST_LISTED || isRuling(event));
  if (!events.length) return null;
  return (
    <div>
      <h3>
        {title} <small>({counted(events.length, "event")})</small>
      </h3>
      <ul class="scrolls" tabIndex={0} aria-label={title}>
        {shown.map((event) => (
          <li key={event.seq}>{isRuling(event) ? <b>{narrated(event)}</b> : narrated(event)}</li>
        ))}
        {shown.length < events.length && <li>And {events.length - shown.length} more events.</li>}
      </ul>
    </div>
  );
}
