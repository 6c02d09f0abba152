/** Gathers all that can be checked of a fight without its rules. */
import type { FightFile } from "../../client/fightfile";
import { type CheckedLog, checkLog } from "../checkLog";
import { counted, doubt, fail, type Finding, pass, some, worst } from "./findings";
import { checkFingerprint, type ReceiptCheck } from "./receipts";
import { checkSeals, withheldIn } from "./seals";
import { Story } from "./story";

export interface CheckedFight {
  file: FightFile;
  log: CheckedLog;
  story: Story;
  /** The events whose sealed part this copy lacks. */
  withheld: Set<number>;
  checks: Record<string, Finding>;
  warnings: string[];
}

export interface Report extends CheckedFight {
  overall: Finding;
  /** The `draw_opened` of each draw that a receipt's holder saw through. */
  answered: ReadonlySet<number>;
}

export function checkFight(file: FightFile): CheckedFight {
  const log = checkLog(file);
  const { history, dice, broken, signed } = log;
  const withheld = withheldIn(file, history.events);
  const stopped = broken
    ? [doubt(`not from event ${broken.seq} on, where the chain breaks`, broken.seq)]
    : [];
  const levels = [...dice.proofs.values()]
    .map(({ level }) => level)
    .filter((each) => each !== "sealed");
  const entered = levels.filter((level) => level === "entered").length;
  const dealt = `${counted(levels.length - entered, "roll")} worked out again, with no link, draw or witness skipped`;
  const checks = {
    log: broken
      ? fail(broken.problem, broken.seq)
      : pass(`${counted(history.head.seq, "event")}, each hashed onto the last`),
    signature: signed
      ? pass(`signed by the key ${file.key}`)
      : fail(`the header's signature does not hold for its key ${file.key}`),
    dice: dice.fault
      ? fail(dice.fault.problem, dice.fault.seq)
      : worst(pass(dealt + (entered ? `; ${entered} typed in from real dice` : "")), stopped),
    seals: worst(checkSeals(file, log, withheld), stopped),
  };
  const story = new Story(history.events);
  return { file, log, story, withheld, checks, warnings: [...warningsOf(log)] };
}

/** Adds the player's own evidence to the checks of the fight itself. */
export function reportOn(
  fight: CheckedFight,
  compared: ReceiptCheck | undefined,
  fingerprint: string,
): Report {
  const checks = { ...fight.checks };
  if (compared) checks.receipt = compared.finding;
  if (fingerprint.trim()) checks.fingerprint = checkFingerprint(fight.log, fingerprint);
  return {
    ...fight,
    checks,
    overall: worst(pass(""), Object.values(checks)),
    warnings: [...fight.warnings, ...(compared?.warnings ?? [])],
    answered: compared?.answered ?? new Set(),
  };
}

/** Lists what breaks no rule, and yet weakens the proof. */
function* warningsOf({ history: { events } }: CheckedLog): Iterable<string> {
  const degraded = events.filter(({ type }) => type === "draw_degraded").map(({ seq }) => seq);
  if (degraded.length) {
    yield `${counted(degraded.length, "draw")} went ahead with a witness silent (event ${some(degraded)}). The host knew those dice, and could have preferred them.`;
  }
  const restored = events.filter(
    (each) => each.type === "dice_anchored" && each.reason === "restore",
  );
  if (restored.length) {
    yield `The server changed its dice at event ${some(restored.map(({ seq }) => seq))}, citing a restore. Nothing in the log can prove that there was one.`;
  }
  const late = events.filter(
    ({ type, seq }) =>
      type === "secret_rolled" && events[seq - 2]?.type === "secret_dice_committed",
  );
  if (late.length) {
    yield `The commitment for secret roll ${some(late.map(({ seq }) => seq))} was logged only just before it. The host may already have known what was to be rolled.`;
  }
  const lost = events.filter((each) => each.type === "witness_left" && each.reason === "lost");
  if (lost.length) {
    yield `The server struck off a witness as lost at event ${some(lost.map(({ seq }) => seq))}. Only that witness can say whether they were really gone.`;
  }
}
