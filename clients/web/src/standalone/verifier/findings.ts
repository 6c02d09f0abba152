/** The result of one check, as `haymaker verify` also gives it. */
export interface Finding {
  /** `fail` is proved wrong, and `unchecked` is cannot tell. */
  verdict: "pass" | "fail" | "unchecked";
  detail: string;
  /** The first bad event, or the first that could not be checked. */
  event?: number;
}

export const pass = (detail: string): Finding => ({ verdict: "pass", detail });
export const fail = (detail: string, event?: number): Finding => ({
  verdict: "fail",
  detail,
  event,
});
export const doubt = (detail: string, event?: number): Finding => ({
  verdict: "unchecked",
  detail,
  event,
});

const RANK = { fail: 0, unchecked: 1, pass: 2 };

/** Picks a failure before a doubt before a pass, and the earliest event among equals. */
export function worst(first: Finding, others: Iterable<Finding>): Finding {
  let found = first;
  for (const each of others) {
    const earlier = (each.event ?? Infinity) < (found.event ?? Infinity);
    const order = RANK[each.verdict] - RANK[found.verdict];
    if (order < 0 || (order === 0 && earlier)) found = each;
  }
  return found;
}

export const counted = (number: number, noun: string) =>
  `${number} ${noun}${number === 1 ? "" : "s"}`;

export function some(items: readonly unknown[], most = 8): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).join(", ") + more;
}
