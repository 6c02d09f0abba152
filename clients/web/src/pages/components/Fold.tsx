import type { ComponentChildren } from "preact";
import { DraftScope, useDraft } from "../context/drafts";

/** Draws a section that opens. Its contents are mounted only while it is open, and keep drafts. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  const [open, setOpen] = useDraft(`${title} is open`, false);
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && (
        <div class="fold-body stack">
          <DraftScope name={title}>{children}</DraftScope>
        </div>
      )}
    </details>
  );
}
