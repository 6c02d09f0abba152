/** Runs the live client's checks over a whole `.fight` file, and holds its header against it. */
import { DiceCheck } from "../client/draws";
import { Fault } from "../client/errors";
import type { FightFile } from "../client/fightfile";
import { History } from "../client/history";
import { signatureHolds } from "../client/signing";

export interface CheckedLog {
  /** The events before the first that breaks the chain. */
  history: History;
  dice: DiceCheck;
  /** The first fault in the chain, or between the chain and the header. */
  broken?: Fault;
  /** The first sealed part that does not match its seal. Each such part is left unread. */
  badSeal?: Fault;
  /** Whether the header's signature holds for the header's own key. */
  signed: boolean;
}

export function checkLog(file: FightFile, narration: readonly string[] = []): CheckedLog {
  const signed = signatureHolds(file.key, file.fight, file.head);
  const history = new History((fault) => (log.badSeal ??= fault));
  const log: CheckedLog = { history, dice: new DiceCheck(), signed };
  try {
    file.records.forEach((record, index) => log.dice.see(history.extend(record, narration[index])));
    checkHeader(file, log.history);
    log.dice.checkEnd();
  } catch (error) {
    const unreadable = new Fault("log", log.history.head.seq + 1, "it cannot be read");
    log.broken = error instanceof Fault ? error : unreadable;
  }
  return log;
}

function checkHeader({ fight, head: claimed }: FightFile, { fight: named, head }: History): void {
  if (claimed.seq > head.seq || !head.seq) {
    throw new Fault(
      "log",
      head.seq + 1,
      `it is missing; the header promises ${claimed.seq} events`,
    );
  }
  if (claimed.seq < head.seq) {
    const first = Math.max(claimed.seq, 0) + 1;
    throw new Fault("log", first, "it comes after the head that the header names");
  }
  if (claimed.hash !== head.hash) {
    throw new Fault(
      "log",
      head.seq,
      "its hash is not the header's, so it or an earlier one changed",
    );
  }
  if (named !== fight) {
    throw new Fault("log", 1, `it begins the fight ${named}, but the header names ${fight}`);
  }
}
