import { useLayoutEffect } from "preact/hooks";
import { messageOf } from "../wording";
import { useRedraw } from "./hooks";

interface Toast {
  text: string;
  alarming: boolean;
}

const MOST_SHOWN = 3;
let shown: Toast[] = [];
/** Only the last of these shows the toasts, since an open dialog covers the rest of the page. */
let outlets: (() => void)[] = [];

function change(toasts: Toast[]): void {
  shown = toasts;
  for (const redraw of outlets) redraw();
}

function show(added: Toast, ms: number): void {
  change([...shown.filter(({ text }) => text !== added.text), added].slice(-MOST_SHOWN));
  setTimeout(() => change(shown.filter((each) => each !== added)), ms);
}

export const toast = (text: string, ms = 3000) => show({ text, alarming: false }, ms);
export const toastError = (error: unknown) =>
  show({ text: messageOf(error), alarming: true }, 9000);

export function Toasts() {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    outlets = [...outlets, redraw];
    change(shown);
    return () => {
      outlets = outlets.filter((each) => each !== redraw);
      change(shown);
    };
  }, [redraw]);
  return (
    <div class="toasts" aria-live="polite">
      {outlets.at(-1) === redraw &&
        shown.map(({ text, alarming }) => (
          <p key={text} class={alarming ? "toast bad" : "toast"}>
            {text}
          </p>
        ))}
    </div>
  );
}
