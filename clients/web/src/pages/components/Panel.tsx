import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** Beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: Props) {
  return (
    <section class="card padded stack" aria-label={title}>
      <div class="row spread">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
