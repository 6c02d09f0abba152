/** Builds the usual steps of a plan, from a rule set's description. */
import type * as Wire from "./schema.js";

export interface PlanChoice {
  /** With none, any attack will do. */
  action?: string;
  /** A fighter, `@nearest` (the default) or `@weakest`. Null is for an action that has no target. */
  target?: string | null;
  weapon?: string | null;
}

/** Gives steps that take the action, or else attack the target any way, or else close in. */
export function plainSteps(
  rules: Wire.RuleSetDescription,
  { action, target = "@nearest", weapon }: PlanChoice = {},
): Wire.PlanStep[] {
  const { first, attacks, arming, closing, last } = rules.display.plan ?? {};
  const each = (actions: string[] = [], target?: string | null, weapon?: string | null) =>
    actions.map((action) => ({ action, ...(target && { target }), ...(weapon && { weapon }) }));
  const steps = [
    ...each(first),
    ...(action || weapon ? each(action ? [action] : attacks, target, weapon) : []),
    ...(weapon ? each(arming, null, weapon) : []),
    ...(target ? [...each(attacks, target), ...each(arming), ...each(closing, target)] : []),
    ...each(last),
  ];
  const distinct = new Map(steps.map((step) => [JSON.stringify(step), step]));
  return [...distinct.values()].filter(({ action }) => rules.plan_actions?.includes(action));
}
