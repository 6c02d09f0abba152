import type { Wire } from "../../client";
import { Panel } from "../components/Panel";
import { counted, phrase } from "../wording";

// More bars than this cannot be told apart.
const MOST_SIDES = 20;

export function Luck({ luck }: { luck: Wire.Luck[] }) {
  return (
    <Panel title="Luck">
      {!luck.length && <p class="empty">No dice have been rolled yet.</p>}
      {luck.map(({ fighter, name, entered, finding, text, dice }) => (
        <div class="luck" key={`${fighter} ${entered}`}>
          <div class="row spread">
            <h3>
              {name} {entered && <small>real dice</small>}
            </h3>
            <span class={["ordinary", "too_few"].includes(finding) ? "tag" : "tag warn"}>
              {phrase(finding)}
            </span>
          </div>
          <small>{text}</small>
          <div class="row">
            {dice.map((die) => (
              <Faces key={die.sides} die={die} />
            ))}
          </div>
        </div>
      ))}
    </Panel>
  );
}

function Faces({ die }: { die: Wire.Die }) {
  const { sides, dice, faces, mean, expected_mean, expected_each } = die;
  const counts = Array.from({ length: sides }, (_, index) => faces[index + 1] ?? 0);
  const top = Math.max(expected_each, ...counts);
  const said = counts.map((count, index) => `${index + 1}: ${counted(count, "time")}`).join(", ");
  return (
    <figure class="faces">
      {sides <= MOST_SIDES && (
        <svg
          viewBox={`0 0 ${sides} ${top}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={said}
        >
          {counts.map((count, index) => (
            <rect key={index} x={index + 0.1} y={top - count} width="0.8" height={count} />
          ))}
          <path d={`M0 ${top - expected_each}H${sides}`} />
        </svg>
      )}
      <figcaption>
        <b>
          {dice} × d{sides}
        </b>
        , mean {mean.toFixed(1)} (fair: {expected_mean})
      </figcaption>
    </figure>
  );
}
