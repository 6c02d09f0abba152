import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";

/** The height of the prompt's heading in pixels. Once more shows, this would cover its buttons. */
const HEADING = 70;

/** Leads down to the prompt while its buttons lie below the screen. The page never moves unasked. */
export function JumpToPrompt({ card }: { card: RefObject<HTMLElement | null> }) {
  const [below, setBelow] = useState(false);
  useEffect(() => {
    const watcher = new IntersectionObserver(
      (entries) => {
        const latest = entries.at(-1);
        setBelow(!!latest && !latest.isIntersecting && latest.boundingClientRect.top > 0);
      },
      { rootMargin: `0px 0px -${HEADING}px` },
    );
    if (card.current) watcher.observe(card.current);
    return () => watcher.disconnect();
  }, [card]);
  if (!below) return null;
  return (
    <button class="primary jump" onClick={() => card.current?.scrollIntoView({ block: "nearest" })}>
      Show my choices <span aria-hidden="true">↓</span>
    </button>
  );
}
