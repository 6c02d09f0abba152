/** Checks a log's sealed parts, and that a promise to open them at the end was kept. */
import { unpack } from "../../client/bytes";
import type { FightFile } from "../../client/fightfile";
import type { LoggedEvent } from "../../client/schema";
import type { CheckedLog } from "../checkLog";
import { counted, doubt, fail, type Finding, pass, worst } from "./findings";
import { checkReserves } from "./reserves";

const SALT_DIGITS = 32;
// Nothing in the fight turns on these, so a copy that lacks them can still be checked in full.
const INERT: unknown[] = ["whispered", "secret_kept", "plan_set"];

/** Lists the sealed events whose sealed part is neither in this copy nor published in the log. */
export function withheldIn({ records }: FightFile, events: LoggedEvent[]): Set<number> {
  const shut = new Set<number>();
  for (const event of events) {
    if (event.seal && !records[event.seq - 1]?.[3]) shut.add(event.seq);
    if (event.type === "unsealed") event.opened.forEach(({ seq }) => shut.delete(seq));
  }
  return shut;
}

export function checkSeals(file: FightFile, log: CheckedLog, withheld: Set<number>): Finding {
  const { events } = log.history;
  const sealed = events.filter((event) => event.seal).length - withheld.size;
  const needed = [...withheld].filter((seq) => !INERT.includes(events[seq - 1]?.type));
  const [first] = needed;
  const lacking = `this copy lacks the sealed part of ${counted(needed.length || withheld.size, "event")}`;
  const found = first
    ? doubt(
        `${lacking}. The GM's export has them, and so has anyone's once they are unsealed`,
        first,
      )
    : pass(
        withheld.size
          ? `${lacking}, on which nothing in the fight turns; the rest match`
          : sealed
            ? `${counted(sealed, "sealed part")}, each matching its seal`
            : "nothing was sealed",
      );
  const mismatched = log.badSeal ? [fail(log.badSeal.problem, log.badSeal.seq)] : [];
  const intact = file.records.slice(0, (log.badSeal?.seq ?? events.length + 1) - 1);
  return worst(found, [
    ...mismatched,
    ...checkParts(intact),
    ...checkPromise(events, !log.broken),
    ...(log.broken ? [] : checkReserves(events)),
  ]);
}

function* checkParts(records: FightFile["records"]): Iterable<Finding> {
  for (const [seq, , , sealed] of records) {
    if (!sealed) continue;
    const { salt } = unpack(sealed);
    if (typeof salt !== "string" || salt.length !== SALT_DIGITS) {
      yield fail("its sealed part has no salt", seq);
    }
  }
}

function* checkPromise(events: LoggedEvent[], whole: boolean): Iterable<Finding> {
  const [created] = events;
  if (created?.type !== "fight_created" || !created.options?.unseal_at_end) return;
  // The hidden fighters, and the numbers of the secret rolls and reserves.
  const hidden = new Set<string | number>();
  let ended: number | undefined;
  const broken = () =>
    fail("the secrets were promised to be unsealed at the end, and were not", ended);
  for (const event of events) {
    if (event.command && ended && hidden.size) return yield broken();
    if (event.command) ended = undefined;
    if (event.type === "fight_ended") ended = event.seq;
    else if (event.type === "fighter_concealed") hidden.add(event.fighter);
    else if (event.type === "secret_rolled" || event.type === "secret_kept") hidden.add(event.seq);
    else if (event.type === "unsealed") {
      event.fighters?.forEach((each) => hidden.delete(each));
      event.opened.forEach(({ seq }) => hidden.delete(seq));
    }
  }
  if (whole && ended && hidden.size) yield broken();
}
