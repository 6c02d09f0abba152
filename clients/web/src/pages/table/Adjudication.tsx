/** Helps the GM to rule on "something else", and calls them to it from anywhere on the page. */
import { useEffect, useState } from "preact/hooks";
import type { Wire } from "../../client";
import { Ruling } from "../components/fight/Ruling";
import { Fold } from "../components/Fold";
import type { Field } from "../components/forms/fields";
import { nameOf, useFight } from "../context/fight";

export const awaitsRuling = (prompt?: Wire.Prompt | null) => prompt?.kind === "ruling";

const IN_SIGHT = 0.25;

const promptCard = () => document.querySelector<HTMLElement>("[data-prompt]");

/** Offers what the prompt's own options do not: any dice, and the GM's panel. */
export function Adjudication({ showPanel }: { showPanel?(): void }) {
  const { state, client } = useFight();
  const tried = client.history.events.findLast(
    (event) => event.type === "option_chosen" && event.text,
  );
  const fighter = tried?.type === "option_chosen" ? tried.fighter : undefined;
  const fields: Field[] = [
    { name: "dice", label: "Dice", required: true, placeholder: "Such as 1d20+2" },
    { name: "needed", label: "Number needed", kind: "integer" },
    { name: "label", label: "What for" },
    { name: "under", label: "Roll at or under it", kind: "switch" },
    { name: "secret", label: "Secret", kind: "switch" },
  ];
  if (state.options.dice === "table") {
    fields.push({ name: "typed_faces", label: "Real dice", hint: "Blank lets the server roll" });
  }
  return (
    <div class="adjudication stack">
      {showPanel && (
        <div>
          <button onClick={showPanel}>Rule on it: damage, conditions, effects…</button>
        </div>
      )}
      <Fold title="Call for a free roll">
        <Ruling
          type="roll"
          draft="roll"
          submit={`Roll for ${nameOf(state, fighter)}`}
          fields={fields}
          shape={(values) => ({ ...values, fighter })}
        />
      </Fold>
    </div>
  );
}

interface BannerProps {
  toTable?(view: "table"): void;
  /** It is in a dialog, which lies over the prompt. */
  covered?: boolean;
}

/** Floats over the page while a ruling is awaited and the prompt is out of sight. */
export function RulingBanner({ toTable, covered }: BannerProps) {
  const { prompt } = useFight();
  const [inSight, setInSight] = useState(!toTable);
  const elsewhere = !!toTable;
  useEffect(() => {
    // The open form for a roll counts too, or the banner would lie over its button.
    const parts = promptCard()?.querySelectorAll("h2, .adjudication details");
    if (!parts?.length) return setInSight(false);
    const showing = new Set<Element>();
    const observer = new IntersectionObserver(
      (changes) => {
        for (const { target, intersectionRatio } of changes) {
          if (intersectionRatio >= IN_SIGHT && target.matches("h2, [open]")) showing.add(target);
          else showing.delete(target);
        }
        setInSight(showing.size > 0);
      },
      { threshold: [0, IN_SIGHT, 0.5, 0.75, 1] },
    );
    for (const part of parts) observer.observe(part);
    return () => observer.disconnect();
  }, [elsewhere]);
  function goThere(event: Event) {
    (event.currentTarget as Element).closest("dialog")?.close();
    toTable?.("table");
    requestAnimationFrame(() => {
      promptCard()?.scrollIntoView({ block: "center" });
      promptCard()?.querySelector("h2")?.focus({ preventScroll: true });
    });
  }
  if (inSight && !covered) return null;
  return (
    <div class="note good floating awaited" role="status" aria-label="A ruling is awaited">
      <p>{prompt?.question}</p>
      <button onClick={goThere}>Decide</button>
    </div>
  );
}
