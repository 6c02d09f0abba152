import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** Its contents exist only while it is open, so a form in it always starts from the present. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && <div class="fold-body stack">{children}</div>}
    </details>
  );
}
