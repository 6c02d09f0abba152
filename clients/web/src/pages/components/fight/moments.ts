/** Finds the moments that a fight can go back to, and what going back to one would change. */
import { type EventOf, isTableEvent, type Wire } from "../../../client";

type Event = Wire.LoggedEvent;

/** Lists the play events that were in force just after this event. */
export function inForce(events: readonly Event[], seq: number): Event[] {
  const found = [];
  for (let event = events[seq - 1]; event;) {
    if (!isTableEvent(event)) found.push(event);
    const back = event.type === "rewound" || event.type === "fight_forked" ? event.prompt : null;
    event = events[Math.min(back ?? Infinity, event.seq - 1) - 1];
  }
  return found.reverse();
}

/** Tells whether an event is somebody's decision, rather than what the rules made of one. */
export const isDecision = (event: Event) =>
  event.type === "option_chosen" ? !!event.prompt : !!event.by && !isTableEvent(event);

export const isRuling = (event: Event) =>
  isDecision(event) && event.type !== "option_chosen" && event.by === "gm";

/** Tells whether a bot, a plan or a standing order made this choice, and not a person. */
export const isAutomatic = (event: Event) =>
  event.type === "option_chosen" &&
  (event.by === "@bot" || event.how === "plan" || event.how === "standing_order");

export interface Moment {
  prompt: number;
  /** The choice or ruling that came next. */
  before: Event;
}

/** Lists the decisions in force that a rewind can go back to just before, latest first. */
export function moments(events: readonly Event[]): Moment[] {
  const found: Moment[] = [];
  let prompt: number | undefined;
  for (const event of inForce(events, events.length)) {
    if (event.type === "prompt_opened") prompt = event.seq;
    else if (prompt && isDecision(event)) {
      found.push({ prompt, before: event });
      prompt = undefined;
    }
  }
  return found.reverse();
}

/** Lists what going back to a prompt would undo, and what it would put back in force. */
export function changes(events: readonly Event[], prompt: number) {
  const [now, then] = [inForce(events, events.length), inForce(events, prompt)];
  const lacking = (all: Event[], other: Event[]) => {
    const known = new Set(other);
    return all.filter((event) => !known.has(event));
  };
  return { undone: lacking(now, then), restored: lacking(then, now) };
}

/**
 * Finds the prompt at which the table looks as it does after this event: the one that is open, or
 * else the next. Where play ends first, it is the last one before.
 */
export function promptAt(events: readonly Event[], at: number) {
  const isPrompt = (event: Event): event is EventOf<"prompt_opened"> =>
    event.type === "prompt_opened";
  const past = inForce(events, at);
  const latest = past.findLast((event) => isPrompt(event) || isDecision(event));
  const asksAgain = (event: Event) => event.type === "rewound" || event.type === "fight_forked";
  const next = events.slice(at).find((event) => isPrompt(event) || asksAgain(event));
  if (latest && isPrompt(latest)) return latest;
  return next && isPrompt(next) ? next : past.findLast(isPrompt);
}
