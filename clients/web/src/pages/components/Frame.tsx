import type { ComponentChildren } from "preact";
import { messageOf } from "../wording";

export function TopBar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="top">
      <a class="brand" href="/" aria-label="Haymaker: home">
        <img src="/assets/icon.svg" alt="" width="26" height="26" />
        <span>Haymaker</span>
      </a>
      {children}
    </header>
  );
}

/** Draws a page with one thing to say or ask. */
export function Notice({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <>
      <TopBar />
      <main class="narrow">
        <section class="card padded stack">
          <h1>{title}</h1>
          {children}
        </section>
      </main>
    </>
  );
}

export function Problem({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p class="note bad" role="alert">
      {messageOf(error)}
    </p>
  );
}
