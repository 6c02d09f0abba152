/** Tells in words what is on the hex that was tapped, and where that is. */
import type { Wire } from "../../../../client";
import { fightersOf, type Hex, useFight } from "../../../context/fight";
import { capital, sentence } from "../../../wording";
import { useLoaded } from "../../hooks";
import { type Cell, describeCell, isSolid } from "../../map/cells";
import { keyOf } from "./hexes";
import { nameOfLying } from "./Lying";

interface Props {
  state: Wire.State;
  hex: Hex;
  cell?: Cell;
  acting?: string | null;
  reach?: Wire.WeaponReach;
  /** The state is the present one, so the server's words for the place apply to it. */
  live?: boolean;
  /** The state is the one just after this event, and the server can be asked about it. */
  after?: number;
}

export function Caption({ state, hex, cell, acting, reach, live, after }: Props) {
  const { api } = useFight();
  const isHere = (at: Hex) => keyOf(at) === keyOf(hex);
  const here = fightersOf(state).filter(({ at, out }) => isHere(at) && out !== "removed");
  const standing = here.find(({ out }) => !out);
  const who = standing?.id ?? acting ?? undefined;
  const asks = (live || !!after) && !isSolid(cell);
  const { value: place, loading } = useLoaded(
    async () => (asks ? api.place(hex, who, after) : undefined),
    `${keyOf(hex)} ${who} ${asks} ${after} ${fightersOf(state).map(({ at }) => at)}`,
  );
  const lying = (state.lying ?? []).filter((thing) => isHere(thing.hex));
  const aim = reach?.targets[standing?.id ?? ""];
  const names = here.map(({ name }) => name).join(" and ");
  const words = loading ? undefined : place?.words;
  const parts = [
    names && words ? `${names}: ${words}` : names || (words && capital(words)),
    cell && describeCell(cell),
    lying.length > 0 && `On the ground: ${lying.map((it) => nameOfLying(state, it)).join(", ")}`,
    aim?.prevented ?? (aim?.cover && `Cover from ${aim.cover}`),
  ];
  return (
    <>
      <small>[{keyOf(hex)}]</small>{" "}
      {parts.flatMap((part) => (part ? sentence(part) : [])).join(" ")}
    </>
  );
}
