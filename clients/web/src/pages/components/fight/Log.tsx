import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type History, isVoided, type Wire } from "../../../client";
import { seatName, useFight } from "../../context/fight";
import { phrase } from "../../wording";
import { RollButton } from "./Roll";
import { SecretRollButton } from "./SecretRoll";

type Event = Wire.LoggedEvent;

// prettier-ignore
const BOOKKEEPING = new Set<Event["type"]>([
  "witness_enlisted", "witness_returned", "witness_left", "draw_opened", "secret_revealed",
  "draw_revealed", "prompt_opened", "prompt_withdrawn", "seat_opened", "modifiers_spent",
  "free_roll_called", "expression_called", "link_issued", "fight_created", "fighter_concealed",
  "secret_dice_committed",
]);
const PAGE = 150;

/** Tells whether an event is part of the story, rather than of the machinery. */
export function isTold(event: Event, display: Wire.Display): boolean {
  if (event.type === "dice_anchored") return event.reason === "restore";
  if (event.type === "control_given") return !!event.command;
  return !BOOKKEEPING.has(event.type) && !display.bookkeeping?.includes(event.type);
}

export const narrated = (event: Event) => event.narration ?? phrase(event.type);

export function Log({ upTo, voided }: { upTo?: number; voided: Wire.State["voided"] }) {
  const {
    client,
    rules: { display },
  } = useFight();
  const [everything, setEverything] = useState(false);
  const [length, setLength] = useState(PAGE);
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const listed = (each: Event) => everything || isTold(each, display);
  const events = client.history.latest(length + 1, listed, upTo);
  const last = events.at(-1)?.seq;
  useLayoutEffect(() => {
    if (following.current || upTo) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [last, upTo, everything]);
  return (
    <div
      ref={box}
      class="log"
      role="log"
      aria-label="What has happened"
      aria-live={upTo ? "off" : "polite"}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
        (following.current = scrollHeight - scrollTop - clientHeight < 60)
      }
    >
      <div class="log-tools">
        {events.length > length && (
          <button onClick={() => setLength(length + 4 * PAGE)}>Show earlier</button>
        )}
        <label>
          <input type="checkbox" checked={everything} onChange={() => setEverything(!everything)} />
          Show every event
        </label>
      </div>
      {events.slice(-length).map((event) => (
        <div
          key={event.seq}
          class={`entry ${display.headings?.includes(event.type) ? "passage" : event.type}${isVoided(event, voided) ? " voided" : ""}`}
        >
          {isVoided(event, voided) && <span class="tag rewound-mark">Rewound</span>}
          {everything && event.type !== "dice_rolled" && <small>#{event.seq} </small>}
          <Entry event={event} />
        </div>
      ))}
    </div>
  );
}

/** Tells whether a dispute was still open when this fight was forked from the one that holds it. */
function isLeftBehind(dispute: Event, history: History): boolean {
  const closes = (each: Event) =>
    each.type === "fight_forked" || (each.type === "dispute_ruled" && each.dispute === dispute.seq);
  return history.between(dispute.seq).find(closes)?.type === "fight_forked";
}

function Entry({ event }: { event: Event }) {
  const { state, client } = useFight();
  if (event.type === "dice_rolled") return <RollButton roll={event} />;
  if (event.type === "secret_rolled") return <SecretRollButton roll={event} />;
  if (event.type === "roll_disputed" && isLeftBehind(event, client.history)) {
    return <span>{narrated(event)} (Left behind in the parent fight.)</span>;
  }
  if (event.type !== "chat_posted") return <span>{narrated(event)}</span>;
  return (
    <>
      <b>
        <bdi>{seatName(state, event.by)}</bdi>
      </b>{" "}
      <bdi>{event.text}</bdi>
    </>
  );
}
