import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { DraftScope } from "../context/drafts";
import { Toasts } from "./Toasts";

/** Gives what must show even over a dialog, which covers the page's own banners. */
export const OverDialogContext = createContext<ComponentChildren>(null);

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const overlay = useContext(OverDialogContext);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onMouseDown={(event) => event.target === dialog.current && event.detail < 2 && close()}
    >
      <div class="dialog-head">
        <h2>{title}</h2>
        <button class="quiet" aria-label="Close" onClick={close}>
          ✕
        </button>
      </div>
      <div class="dialog-body stack">
        <DraftScope name={title}>{children}</DraftScope>
      </div>
      {overlay}
      <Toasts />
    </dialog>
  );
}
