import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  href: string;
  /** The facts that go under the title. */
  details: (string | undefined)[];
  onManage(): void;
  children?: ComponentChildren;
}

/** Draws one fight or campaign in the host's lists. */
export function ArchiveRow({ title, href, details, onManage, children }: Props) {
  return (
    <li>
      <div class="about">
        <a href={href}>{title}</a>
        <small>{details.join(" · ")}</small>
      </div>
      {children}
      <button class="quiet" aria-label={`Manage ${title}`} onClick={onManage}>
        ⋯
      </button>
    </li>
  );
}
