/** Marks where each reserve waits. Only the GM's state has any. */
import type { Wire } from "../../../../client";
import { initials } from "../../../wording";
import { centreOf } from "./hexes";

export function Waiting({ reserves = [] }: { reserves?: Wire.Reserve[] }) {
  return reserves.map(({ id, name, hex }) => (
    <g key={id} class="waiting-reserve" transform={`translate(${centreOf(hex).join(" ")})`}>
      <title>{name}, in reserve</title>
      <circle r="12" />
      <text dy="0.35em">{initials(name)}</text>
    </g>
  ));
}
