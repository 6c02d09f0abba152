import { useState } from "preact/hooks";
import { useAction } from "./actions";
import { toastError } from "./Toasts";

interface Props {
  label: string;
  /** Says what cannot be taken back. */
  warning: string;
  onConfirm(): Promise<unknown>;
}

/** Draws a button that asks once more before it acts. */
export function Confirm({ label, warning, onConfirm }: Props) {
  const [asking, setAsking] = useState(false);
  const { run, attributes } = useAction();
  function press() {
    if (asking) run(() => onConfirm().finally(() => setAsking(false))).catch(toastError);
    else setAsking(true);
  }
  return (
    <span class={asking ? "confirm asking" : "confirm"}>
      {asking && <span role="alert">{warning}</span>}
      <button
        key="act"
        type="button"
        class={asking ? "danger" : undefined}
        {...attributes}
        onClick={press}
      >
        {asking ? `Yes, ${label.charAt(0).toLowerCase()}${label.slice(1)}` : label}
      </button>
      {asking && (
        <button type="button" onClick={() => setAsking(false)}>
          Cancel
        </button>
      )}
    </span>
  );
}
