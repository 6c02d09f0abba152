/** Lets the GM drop a witness, and readmit a seat that has been shut out in any way. */
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { seatName, silentWitnesses, useFight } from "../context/fight";
import { storage } from "../storage";

/** Finds the seat's latest event of any of these types. */
const latest = (events: Wire.LoggedEvent[], seat: string, types: string[]) =>
  events.findLast((event) => types.includes(event.type) && "seat" in event && event.seat === seat);

/** Says why a seat is shut out, if it is. A dropped client stays out until it is readmitted. */
function exclusion(events: Wire.LoggedEvent[], seat: string, strikes = 0) {
  const revoked = latest(events, seat, ["link_issued", "link_revoked"])?.type === "link_revoked";
  const last = latest(events, seat, ["witness_enlisted", "witness_left", "seat_readmitted"]);
  const dropped = last?.type === "witness_left" && last.reason === "dropped";
  const why = revoked
    ? "had their link revoked"
    : strikes
      ? "has missed a draw"
      : dropped && "was dropped";
  return { why, revoked, barred: dropped || strikes > 0 };
}

export function Seats() {
  const fight = useFight();
  const { id, api, state, client, act, showLinks } = fight;
  const silent = silentWitnesses(fight);
  const others = state.witnesses.filter(({ id }) => !silent.some((each) => each.id === id));
  const out = Object.entries(state.seats)
    .map(([seat, { name, strikes }]) => ({
      seat,
      name,
      ...exclusion(client.history.events, seat, strikes),
    }))
    .filter(({ why }) => why);
  async function readmit({ seat, revoked, barred }: (typeof out)[number]) {
    if (barred) await client.send({ type: "readmit", seat });
    if (!revoked) return;
    storage.remember(id, { [seat]: (await api.issueLink(seat)).link });
    showLinks();
  }
  return (
    <>
      <p>
        Drop a witness whose browser holds up the dice. Readmitting a revoked seat makes it a new
        link.
      </p>
      <ul class="rows">
        {[...silent, ...others].map(({ id, seat }, place) => (
          <li key={id}>
            <span>
              {seatName(state, seat)} {place < silent.length && <b>has not answered</b>}
            </span>
            <ActionButton onPress={() => act({ type: "drop_witness", witness: id })}>
              Drop<span class="unseen"> {seatName(state, seat)}</span>
            </ActionButton>
          </li>
        ))}
        {out.map((each) => (
          <li key={each.seat}>
            <span>
              {each.name} {each.why}
            </span>
            <ActionButton onPress={() => readmit(each)}>
              Readmit<span class="unseen"> {each.name}</span>
            </ActionButton>
          </li>
        ))}
      </ul>
    </>
  );
}
