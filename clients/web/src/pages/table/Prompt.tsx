import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import {
  nameOf,
  resultOf,
  seatName,
  silentWitnesses,
  type Fight,
  useFight,
} from "../context/fight";
import { useHeldHeight, useRedraw } from "../components/hooks";
import { ActionButton } from "../components/actions";
import { CurrentPlan, MakePlanButton, WhyAsked } from "../plans/Plans";
import type { Planner } from "../plans/usePlanner";
import { duration } from "../wording";
import { Adjudication, awaitsRuling } from "./Adjudication";
import { Details } from "./Details";
import { JumpToPrompt } from "./JumpToPrompt";
import { Options } from "./Options";
import type { ChoiceState } from "./useChoice";

interface Props {
  choice: ChoiceState;
  planner: Planner;
  showPanel?(): void;
}

export function Prompt({ choice, planner, showPanel }: Props) {
  const fight = useFight();
  const { state, finished, isGm, plays, act } = fight;
  const { prompt, draft, mine, offered, amend } = choice;
  const paused = state.paused_at !== null && !finished;
  const heading = useKeptFocus(`${prompt?.id} ${draft.option?.id}`);
  const card = useHeldHeight<HTMLElement>(choice.question);
  const [title, line] = useHeadline(choice);
  return (
    <section
      ref={card}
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
          <ActionButton class="primary" onPress={() => act({ type: "resume" })}>
            Resume
          </ActionButton>
        )}
        {isGm && plays && prompt && !prompt.planned && !paused && !offered && (
          <button onClick={() => amend({ steppedIn: true })}>Answer for them</button>
        )}
        <MakePlanButton {...{ choice, planner }} />
        {finished && (
          <a class="button" href={`?view=replay${location.hash}`}>
            Watch the replay
          </a>
        )}
      </div>
      <WhyAsked {...{ choice, planner }} />
      {prompt &&
        offered &&
        (draft.option ? (
          <Details {...{ prompt, choice }} option={draft.option} />
        ) : (
          <Options {...{ prompt, choice }} />
        ))}
      {offered && awaitsRuling(prompt) && <Adjudication showPanel={showPanel} />}
      {!draft.option && <CurrentPlan {...{ choice, planner }} />}
      {mine && offered && <JumpToPrompt card={card} />}
    </section>
  );
}

function useHeadline({ mine, offered }: ChoiceState): [title: string, line: string] {
  const fight = useFight();
  const { state, prompt, draw, finished, readOnly } = fight;
  if (finished) return [resultOf(state), "The fight is over."];
  if (readOnly) return ["Imported unfinished", "The GM can fork it from the replay, to play on."];
  if (draw) return ["Rolling the dice…", waitingFor(fight)];
  if (state.paused_at !== null) return ["Paused", "The GM has paused the fight."];
  if (!prompt) return ["One moment…", ""];
  const { fighter, question } = prompt;
  const name = fighter ? nameOf(state, fighter) : "the GM";
  if (prompt.planned) return [`${name} follows the plan`, question];
  if (awaitsRuling(prompt)) return [mine ? "Your ruling" : "The GM is deciding", question];
  if (mine) return [fighter ? `Your turn, ${name}` : "Your turn", question];
  return [`Waiting for ${name}`, offered ? `${question} You can answer for them.` : question];
}

function waitingFor(fight: Fight): string {
  const names = new Set(silentWitnesses(fight).map(({ seat }) => seatName(fight.state, seat)));
  return `Waiting for ${[...names].join(" and ")} to witness them.`;
}

/** Moves the focus to the heading when the focused button vanishes with its prompt. */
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
  const { client } = useFight();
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
