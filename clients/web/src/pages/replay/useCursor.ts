/** Holds where in the log the replay stands, and the ways of moving it. */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Wire } from "../../client";
import { isTold } from "../components/fight/Log";
import { useDisplay } from "../context/display";

export type Cursor = ReturnType<typeof useCursor>;

/** Where the page's address keeps the moment, so that a link or a reload returns to it. */
export interface Address {
  read(): number;
  write(at: number): void;
}

const STEP_MS = 900;

export function useCursor(events: Wire.LoggedEvent[], turns: Wire.Turn[], address: Address) {
  const display = useDisplay();
  const head = Math.max(1, events.length);
  const [asked, setAsked] = useState(address.read);
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const start = events.find((event) => event.type === "fight_started")?.seq ?? head;
  const at = asked >= 1 ? Math.min(head, Math.floor(asked)) : start;

  const told = events.filter((event) => isTold(event, display)).map(({ seq }) => seq);
  const marks = turns.map(({ seq }) => seq);
  const after = (stops: number[]) => stops.find((seq) => seq > at) ?? head;
  const before = (stops: number[]) => stops.findLast((seq) => seq < at) ?? Math.min(at, start);
  function go(seq: number) {
    setPlaying(false);
    setAsked(seq);
  }
  const moves = {
    first: () => go(start),
    turnBack: () => go(before(marks)),
    back: () => go(before(told)),
    on: () => go(after(told)),
    turnOn: () => go(after(marks)),
    last: () => go(head),
    play() {
      if (at === head) setAsked(start);
      setPlaying(!playing);
    },
  };

  const next = after(told);
  useEffect(() => {
    if (!playing) return;
    if (next === at) return setPlaying(false);
    const timer = setTimeout(() => setAsked(next), STEP_MS / speed);
    return () => clearTimeout(timer);
  }, [playing, at, next, speed]);

  // Browsers limit how often the address may change.
  useEffect(() => {
    const timer = setTimeout(() => address.write(at), 350);
    return () => clearTimeout(timer);
  }, [at, address]);
  useEffect(() => {
    const follow = () => setAsked(address.read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [address]);

  // Before the paint, or a key that is held down would step twice from the same place.
  useLayoutEffect(() => {
    const { first, turnBack, back, on, turnOn, last, play } = moves;
    function press(event: KeyboardEvent) {
      const focus = event.target as Element;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (focus.closest("dialog, select, .log, .scrolls, input:not([type=range])")) return;
      if (event.key === " " && focus.closest("button, summary")) return;
      const [ArrowLeft, ArrowRight] = event.shiftKey ? [turnBack, turnOn] : [back, on];
      const move = { ArrowLeft, ArrowRight, Home: first, End: last, " ": play }[event.key];
      if (move) event.preventDefault();
      move?.();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });

  return { at, head, playing, speed, setSpeed, go, moves };
}
