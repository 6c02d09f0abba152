/** Works out a dice expression in the one form that a log holds, such as `(4d6kh3+1d8!)/2`. */
import type { Pool } from "./schema.js";

const MOST_EXPLOSIONS = 10;
const TOKEN = /\d+d(?:F|\d+)!?(?:k[hl]\d+)?|\d+|./gs;

const tokensOf = (expression: string): string[] => expression.match(TOKEN) ?? [];
const isPool = (token: string) => /^\d+d/.test(token);

export const poolsIn = (expression: string) => tokensOf(expression).filter(isPool);

export function poolText({ count, sides, fudge, explodes, keep, lowest }: Pool): string {
  const keeping = keep ? `k${lowest ? "l" : "h"}${keep}` : "";
  return `${count}d${fudge ? "F" : sides}${explodes ? "!" : ""}${keeping}`;
}

export function poolOf(text: string): Pool {
  const [, count, sides, explodes, end, keep] =
    /^(\d+)d(F|\d+)(!)?(?:k([hl])(\d+))?$/.exec(text) ?? [];
  const fudge = sides === "F";
  const kept = { keep: keep ? Number(keep) : null, lowest: end === "l" };
  return {
    count: Number(count),
    sides: fudge ? 3 : Number(sides),
    fudge,
    explodes: !!explodes,
    ...kept,
  };
}

/** Counts the dice that a wave calls for next. The pool's first dice are wave 0. */
export const explosions = ({ explodes, sides }: Pool, faces: number[], wave: number) =>
  explodes && wave < MOST_EXPLOSIONS ? faces.filter((face) => face === sides).length : 0;

export function outcomeOf(
  total: number,
  { needed, under }: { needed?: number | null; under?: boolean | null },
) {
  if (typeof needed !== "number") return null;
  return (under ? total <= needed : total >= needed) ? "success" : "failure";
}

/** The working may be worded in any way, but readers take the total from its end. */
export const totalShown = (working?: string | null) => Number(working?.match(/-?\d+/g)?.at(-1));

/** Takes each pool's faces, in order. It throws if the expression is not in the log's form. */
export function totalOf(expression: string, pools: Pool[], faces: number[][]): number {
  const ahead = tokensOf(expression);
  const worths = pools.map((pool, nth) => worthOf(pool, faces[nth] ?? []));
  const take = (...signs: string[]) => (signs.includes(ahead[0] ?? "") ? ahead.shift() : undefined);

  // A product on the way to the total may be too large for a float.
  function sum(): bigint {
    let value = product();
    for (let sign; (sign = take("+", "-"));) value += sign === "+" ? product() : -product();
    return value;
  }
  function product(): bigint {
    let value = term();
    for (let sign; (sign = take("*", "/"));) {
      value = sign === "*" ? value * term() : roundedDown(value, term());
    }
    return value;
  }
  function term(): bigint {
    if (take("-")) return -term();
    const token = ahead.shift() ?? "the end";
    if (token !== "(") return BigInt(isPool(token) ? (worths.shift() ?? NaN) : token);
    const value = sum();
    if (!take(")")) throw new SyntaxError("a bracket is not closed");
    return value;
  }

  const total = sum();
  if (ahead.length) throw new SyntaxError(`${ahead[0]} follows the expression`);
  return Number(total);
}

function worthOf({ keep, lowest, fudge }: Pool, faces: number[]): number {
  const bestFirst = [...faces].sort((a, b) => (lowest ? a - b : b - a));
  return bestFirst
    .slice(0, keep ?? undefined)
    .reduce((sum, face) => sum + face - (fudge ? 2 : 0), 0);
}

function roundedDown(dividend: bigint, divisor: bigint): bigint {
  const inexactAndNegative = dividend % divisor !== 0n && dividend < 0n !== divisor < 0n;
  return dividend / divisor - (inexactAndNegative ? 1n : 0n);
}
