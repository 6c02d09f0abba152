import { useEffect, useState } from "preact/hooks";
import { type Fight, isMyTurn, nameOf, useFight } from "../context/fight";
import { counted, when } from "../wording";
import type { Missed } from "./useRecap";

/** Tells what happened while the reader was away, and what is wanted of them now. */
export function SinceYouLooked({ missed }: { missed: Missed }) {
  const fight = useFight();
  const { recap, firstVisit, dismiss } = missed;
  // A newcomer needs an account only if they are about to play.
  const [unwanted] = useState(firstVisit && !(fight.plays && fight.state.status === "live"));
  useEffect(() => void (unwanted && dismiss()));
  if (unwanted) return null;
  const title = firstVisit ? "So far" : "Since you last looked";
  const mine = isMyTurn(fight);
  function goOn() {
    dismiss();
    requestAnimationFrame(() => {
      const card = document.querySelector("[data-prompt]");
      if (mine) card?.scrollIntoView({ block: "nearest" });
      card?.querySelector("h2")?.focus({ preventScroll: true });
    });
  }
  return (
    <section class="card recap" aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {recap.lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
        {recap.omitted > 0 && (
          <li class="more">The log has {counted(recap.omitted, "smaller thing")} besides.</li>
        )}
      </ul>
      <div class="wanted">
        <p>{wanted(fight)}</p>
        <button class={mine ? "primary" : undefined} onClick={goOn}>
          {mine ? "Make my move" : "Got it"}
        </button>
      </div>
    </section>
  );
}

function wanted(fight: Fight): string {
  const { state, prompt, finished, plays } = fight;
  if (finished) return "Nothing more is wanted of you.";
  if (state.status === "lobby") return "The fight has not begun.";
  if (state.paused_at !== null) return "The GM has paused the fight.";
  if (!prompt || prompt.planned) return "Play is going on.";
  const name = prompt.fighter ? nameOf(state, prompt.fighter) : "the GM";
  if (!isMyTurn(fight)) {
    return `${plays ? "Nothing is wanted of you yet. " : ""}Play waits for ${name}.`;
  }
  const why = prompt.why ? `${prompt.why} ` : "";
  const due = prompt.deadline ? ` Answer by ${when(prompt.deadline)}.` : "";
  return `Your move${prompt.fighter ? `, as ${name}` : ""}. ${why}${prompt.question}${due}`;
}
