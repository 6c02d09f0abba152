/** Makes each control act once for one press, and show that it is waiting. */
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { isLeaving } from "../navigation";
import { useRedraw } from "./hooks";
import { toastError } from "./Toasts";

// A near server answers between the two halves of a double press, so waiting for it is not enough.
const DOUBLE_PRESS_MS = 500;

/** Runs one piece of work at a time, and ignores a press that comes straight after another. */
export function useAction() {
  const redraw = useRedraw();
  const { current: state } = useRef({ waiting: false, justPressed: false, timer: 0 });
  function rearm() {
    clearTimeout(state.timer);
    state.justPressed = false;
    redraw();
  }
  async function run(work: () => unknown): Promise<void> {
    if (state.waiting || state.justPressed || isLeaving()) return;
    state.waiting = state.justPressed = true;
    state.timer = window.setTimeout(rearm, DOUBLE_PRESS_MS);
    redraw();
    try {
      await work();
    } finally {
      state.waiting = isLeaving();
      redraw();
    }
  }
  const attributes = {
    "aria-busy": state.waiting,
    "aria-disabled": state.waiting || state.justPressed,
  };
  return { run, rearm, attributes };
}

interface Props {
  class?: string;
  /** What it throws is shown in a toast. */
  onPress(): unknown;
  children: ComponentChildren;
}

/** Draws a button that asks something of the server. */
export function ActionButton({ onPress, ...button }: Props) {
  const { run, attributes } = useAction();
  return (
    <button
      type="button"
      {...button}
      {...attributes}
      onClick={() => run(onPress).catch(toastError)}
    />
  );
}

/**
 * Drops the second half of every double click, which would shut what the first has opened, or land
 * on whatever has taken its place. Controls inside `data-repeatable` take every click.
 */
export function ignoreDoubleClicks(): void {
  function filter(event: MouseEvent) {
    const control = (event.target as Element).closest("button, summary, a, label.button");
    if (event.detail < 2 || !control || control.closest("[data-repeatable]")) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", filter, { capture: true });
}
