/** Draws the entries that the audit and a roll's explanation both list. */
import type { Wire } from "../../client";
import { seatName, useFight } from "../context/fight";

export function ToldList({ title, told }: { title?: string; told: (Wire.Told | Wire.Change)[] }) {
  if (!told.length) return null;
  return (
    <div>
      {title && <h3>{title}</h3>}
      <ul class="told">
        {told.map((each) => (
          <li key={each.seq}>
            <small>#{each.seq}</small>
            <span>
              {each.text} {"voided" in each && each.voided && <small>(rewound)</small>}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

const RULED: Record<string, string> = {
  stands: "The GM let it stand:",
  upheld: "The GM upheld the dispute:",
  rewound: "The GM rewound it:",
};

export function Disputed({ dispute }: { dispute: Wire.DisputeEntry }) {
  const { state } = useFight();
  const { by, roll, reason, verdict, ruling } = dispute;
  return (
    <div class={verdict ? "note" : "note warn"}>
      <p>
        <b>
          <bdi>{seatName(state, by)}</bdi> disputed roll #{roll}:
        </b>{" "}
        <bdi>{reason}</bdi>
        <br />
        <b>{verdict ? RULED[verdict] : "The GM has yet to rule."}</b> <bdi>{ruling}</bdi>
      </p>
    </div>
  );
}
