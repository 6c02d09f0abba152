import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import {
  nameOf,
  resultOf,
  seatName,
  silentWitnesses,
  type Sitting,
  useSitting,
} from "../fight/sitting";
import { useRedraw } from "../parts/hooks";
import { duration } from "../wording";
import { Details } from "./Details";
import { Options } from "./Options";
import type { Choosing } from "./useChoosing";

export function Prompt({ choosing }: { choosing: Choosing }) {
  const sitting = useSitting();
  const { state, prompt, finished, isGm, plays, act } = sitting;
  const { draft, mine, offered, amend } = choosing;
  const paused = state.paused_at !== null && !finished;
  const heading = useKeptFocus(`${prompt?.id} ${draft.option?.id}`);
  const [title, line] = useHeadline(choosing);
  return (
    <section
      class={`card prompt${mine && offered ? " mine" : ""}${finished ? " over" : ""}`}
      aria-label="The open prompt"
      data-prompt={prompt?.id}
      onFocusIn={heading.entered}
      onFocusOut={heading.left}
    >
      <div class="prompt-head">
        <div aria-live="polite" aria-atomic="true">
          <h2 ref={heading.ref} tabIndex={-1}>
            {title}
          </h2>
          <p>{line}</p>
        </div>
        {prompt?.deadline && <Timer deadline={prompt.deadline} />}
        {isGm && plays && paused && (
          <button class="primary" onClick={() => act({ type: "resume" })}>
            Resume
          </button>
        )}
        {isGm && plays && prompt && !paused && !offered && (
          <button onClick={() => amend({ steppedIn: true })}>Answer for them</button>
        )}
        {finished && (
          <a class="button" href={`?view=replay${location.hash}`}>
            Watch the replay
          </a>
        )}
      </div>
      {prompt &&
        offered &&
        (draft.option ? (
          <Details {...{ prompt, choosing }} option={draft.option} />
        ) : (
          <Options {...{ prompt, choosing }} />
        ))}
    </section>
  );
}

function useHeadline({ mine, offered }: Choosing): [title: string, line: string] {
  const sitting = useSitting();
  const { state, prompt, draw, finished, readOnly } = sitting;
  if (finished) return [resultOf(state), "The fight is over."];
  if (readOnly) return ["Imported unfinished", "The GM can fork it from the replay, to play on."];
  if (draw) return ["Rolling the dice…", waitingFor(sitting)];
  if (state.paused_at !== null) return ["Paused", "The GM has paused the fight."];
  if (!prompt) return ["One moment…", ""];
  const { fighter, question } = prompt;
  const name = fighter ? nameOf(state, fighter) : "the GM";
  if (mine) return [fighter ? `Your turn, ${name}` : "Your turn", question];
  return [`Waiting for ${name}`, offered ? `${question} You can answer for them.` : question];
}

function waitingFor(sitting: Sitting): string {
  const names = new Set(silentWitnesses(sitting).map(({ seat }) => seatName(sitting.state, seat)));
  return `Waiting for ${[...names].join(" and ")} to witness them.`;
}

/** The buttons vanish with their prompt, which would throw a keyboard back to the page's top. */
function useKeptFocus(key: string) {
  const ref = useRef<HTMLHeadingElement>(null);
  const inside = useRef(false);
  useLayoutEffect(() => {
    if (inside.current && document.activeElement === document.body) {
      ref.current?.focus({ preventScroll: true });
    }
  }, [key]);
  const entered = () => (inside.current = true);
  const left = (event: FocusEvent) => (inside.current = !event.relatedTarget);
  return { ref, entered, left };
}

function Timer({ deadline }: { deadline: number }) {
  const { client } = useSitting();
  const redraw = useRedraw();
  useEffect(() => {
    const ticking = setInterval(redraw, 250);
    return () => clearInterval(ticking);
  }, [redraw]);
  const left = deadline - client.now();
  return (
    <span class={left < 10_000 ? "timer urgent" : "timer"} role="timer" aria-label="Time left">
      {duration(left)}
    </span>
  );
}
