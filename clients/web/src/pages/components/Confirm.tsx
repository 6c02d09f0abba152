import { useState } from "preact/hooks";
import { toastError } from "./Toasts";

interface Props {
  label: string;
  /** What cannot be taken back. */
  warning: string;
  onConfirm(): Promise<unknown>;
}

/** A button that asks once more before it acts. */
export function Confirm({ label, warning, onConfirm }: Props) {
  const [asking, setAsking] = useState(false);
  function press(event: MouseEvent) {
    if (event.detail > 1) return;
    setAsking(!asking);
    if (asking) onConfirm().catch(toastError);
  }
  return (
    <span class={asking ? "confirm asking" : "confirm"}>
      {asking && <span role="alert">{warning}</span>}
      <button key="act" type="button" class={asking ? "danger" : undefined} onClick={press}>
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
