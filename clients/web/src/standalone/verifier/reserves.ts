/** Checks that each reserve who was sent in had been sealed earlier, with that side and sheet. */
import { digest, fromHex, unpack } from "../../client/bytes";
import type { EventOf } from "../../client/history";
import type { LoggedEvent } from "../../client/schema";
import { fail, type Finding } from "./findings";

const DEPTH = 16;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const rootOf = (leaf: string, path: string[]) =>
  path.reduce((node, sibling) => digest("01", ...[node, sibling].sort()), digest("00", leaf));

export function* checkReserves(events: LoggedEvent[]): Iterable<Finding> {
  for (const event of events) {
    if (event.type !== "reserve_revealed") continue;
    try {
      const fault = faultIn(event, events[event.laid - 1], events[event.seq]);
      if (fault) yield fault;
    } catch {
      yield fail("what it reveals is not a reserve", event.seq);
    }
  }
}

function faultIn(revealed: EventOf<"reserve_revealed">, laid?: LoggedEvent, joined?: LoggedEvent) {
  const { seq, path, numbers } = revealed;
  const root = laid?.type === "secret_kept" && laid.seq < seq && laid.root;
  const leaf = unpack(fromHex(revealed.leaf));
  if (path.length !== DEPTH || rootOf(revealed.leaf, path) !== root || leaf.id !== revealed.reserve)
    return fail(`that reserve was not sealed in event ${revealed.laid}`, seq);
  if (numbers && digest(numbers) !== leaf.numbers)
    return fail("its sheet is not the one that was sealed", seq);
  if (joined?.type !== "fighter_joined" || joined.fighter !== revealed.fighter)
    return fail(`the reserve ${revealed.fighter} was due to join here`, joined?.seq ?? seq);
  const sealed = numbers && joined.sheet ? unpack(fromHex(numbers)) : undefined;
  const kept = {
    // Case is folded on arrival, and toUpperCase agrees with that on more letters than toLowerCase.
    side: joined.side.toUpperCase() === String(leaf.side).toUpperCase(),
    facing: leaf.facing === null || leaf.facing === joined.facing,
    conditions: same(joined.conditions ?? [], leaf.conditions),
    wounds: !sealed || same(joined.wounds, sealed.wounds),
    sheet: Object.entries(sealed?.sheet ?? {}).every(([k, each]) => same(joined.sheet?.[k], each)),
  };
  const [changed] = Object.entries(kept).find(([, holds]) => !holds) ?? [];
  if (changed) return fail(`it changes the ${changed} that event ${laid?.seq} sealed`, joined.seq);
}
