/** Plots each fighter's share of their health, over the same span as the scrubber. */
import type { Wire } from "../../client";
import { fightersOf, useFight } from "../context/fight";
import { ROUGH_HEALTH } from "../components/fight/Fighters";
import { lookOf } from "../components/fight/Token";
import { along } from "./Scrubber";
import type { Cursor } from "./useCursor";

const DASHES = ["", "7 3", "2 3", "10 3 2 3", "1 6", "14 6", "4 4", "8 3 2 3 2 3"];

export function HealthChart({ timeline, cursor }: { timeline: Wire.Timeline; cursor: Cursor }) {
  const { state } = useFight();
  const { at, head, go } = cursor;
  const lines = fightersOf(state).map(({ id, name, side, max_health }, index) => {
    const points = timeline.health[id] ?? [];
    const most = points.reduce((most, [, health]) => Math.max(most, health ?? 0), max_health ?? 1);
    const shares = points.map(([, health, shape]) =>
      health === null ? ROUGH_HEALTH[shape] : Math.max(0, health) / most,
    );
    const steps = points.map(([seq], place) => {
      const [x, y] = [along(seq, head), 100 - 100 * (shares[place] ?? 0)];
      return place ? `H${x}V${y}` : `M${x} ${y}`;
    });
    return {
      name: max_health === null ? `${name} (roughly)` : name,
      path: steps.length ? `${steps.join("")}H100` : "",
      look: {
        class: lookOf(state, side).colour,
        "stroke-dasharray": DASHES[index % DASHES.length],
      },
      end: Math.round(100 * (shares.at(-1) ?? 0)),
    };
  });
  const said = lines.map(({ name, end }) => `${name} ends at ${end}%`).join("; ");
  return (
    <figure class="chart">
      <figcaption>
        <b>Health</b>
        {lines.map(({ name, look }, index) => (
          <span key={index}>
            <svg viewBox="0 0 24 4" aria-hidden="true">
              <path {...look} d="M0 2h24" />
            </svg>
            {name}
          </span>
        ))}
      </figcaption>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Health over time: ${said}`}
        onClick={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          go(1 + Math.round(((clientX - left) / width) * (head - 1)));
        }}
      >
        <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
        {lines.map(({ path, look }, index) => (
          <path key={index} {...look} d={path} />
        ))}
        <path class="now" d={`M${along(at, head)} 0V100`} />
      </svg>
    </figure>
  );
}
