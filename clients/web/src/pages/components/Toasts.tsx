import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../wording";

interface Toast {
  text: string;
  alarming: boolean;
}

let show: (toast: Toast) => void = () => undefined;

export const toast = (text: string) => show({ text, alarming: false });
export const toastError = (error: unknown) => show({ text: messageOf(error), alarming: true });

export function Toasts() {
  const [shown, setShown] = useState<Toast>();
  show = setShown;
  useEffect(() => {
    const timer = setTimeout(() => setShown(undefined), shown?.alarming ? 9000 : 3000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toasts" role="status">
      {shown && <p class={shown.alarming ? "toast bad" : "toast"}>{shown.text}</p>}
    </div>
  );
}
