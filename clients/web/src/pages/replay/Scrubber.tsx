import type { Wire } from "../../client";
import type { Cursor } from "./useCursor";

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  turnBack: "M8 3v10L1 8zM15 3v10L8 8z",
  back: "M10 2l1.500 1.500L7 8l4.500 4.500L10 14 4 8z",
  on: "M6 2L4.500 3.500 9 8l-4.500 4.500L6 14l6-6z",
  turnOn: "M1 3v10l7-5zM8 3v10l7-5z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
};

// More labels than this would run into each other on a phone.
const MOST_LABELS = 8;

/** Gives how far along the log an event lies, from 0 to 100. */
export const along = (seq: number, head: number) => (100 * (seq - 1)) / Math.max(1, head - 1);

interface Props {
  cursor: Cursor;
  turns: Wire.Turn[];
  /** What happened at the cursor. */
  caption: string;
}

export function Scrubber({ cursor, turns, caption }: Props) {
  const { at, head, playing, speed, setSpeed, go, moves } = cursor;
  const rounds = turns.filter(
    (turn, index) => turn.round > 0 && turn.round !== turns[index - 1]?.round,
  );
  const labelled: Wire.Turn[] = [];
  for (const turn of rounds) {
    if (turn.seq - (labelled.at(-1)?.seq ?? -head) > head / MOST_LABELS / 2) labelled.push(turn);
  }
  const ticks = (some: Wire.Turn[], length: number) =>
    some.map(({ seq }) => `M${along(seq, head)} 0v${length}`).join("");
  const button = (move: keyof typeof moves, label: string, key: string, icon = ICONS[move]) => (
    <button
      class={move === "play" ? "primary" : undefined}
      aria-label={label}
      title={`${label} (${key})`}
      onClick={moves[move]}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icon} />
      </svg>
    </button>
  );
  return (
    <div class="scrubber">
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={`Event ${at} of ${head}: ${caption}`}
        min={1}
        max={head}
        value={at}
        onInput={(event) => go(event.currentTarget.valueAsNumber)}
      />
      <div class="marks" aria-hidden="true">
        <svg viewBox="0 0 100 10" preserveAspectRatio="none">
          <path d={ticks(turns, 5) + ticks(rounds, 10)} />
        </svg>
        {labelled.map(({ seq, round }) => (
          <small key={seq} style={{ left: `${along(seq, head)}%` }}>
            {round}
          </small>
        ))}
      </div>
      <div class="transport" data-repeatable>
        {button("first", "To the start", "Home")}
        {button("turnBack", "Back a turn", "Shift and ←")}
        {button("back", "Step back", "←")}
        {button("play", playing ? "Pause" : "Play", "Space", playing ? ICONS.pause : ICONS.play)}
        {button("on", "Step on", "→")}
        {button("turnOn", "On a turn", "Shift and →")}
        {button("last", "To the end", "End")}
        <button class="quiet" onClick={() => setSpeed(speed === 4 ? 1 : 2 * speed)}>
          <span class="unseen">Speed </span>
          {speed}×
        </button>
      </div>
    </div>
  );
}
