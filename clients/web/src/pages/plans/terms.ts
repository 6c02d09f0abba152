/** Puts plans into words, and turns a turn's options into what a plan may keep doing. */
import type { Wire } from "../../client";
import { type Fight, nameOf } from "../context/fight";
import { counted, phrase, words } from "../wording";

export const [NEAREST, WEAKEST, DEFAULT, ANY_KIND] = ["@nearest", "@weakest", "@default", "*"];
export const MOST_STEPS = 16;

export type Terms = Pick<Wire.Plan, "steps" | "until" | "answers">;

export const isNamed = (target?: string | null) => !!target && !target.startsWith("@");

export const actionName = ({ rules }: Fight, action: string) =>
  rules.actions.find(({ id }) => id === action)?.name ?? phrase(action);

export const targetName = ({ state }: Fight, target: string) =>
  isNamed(target) ? nameOf(state, target) : `the ${target.slice(1)} foe`;

export function stepText(fight: Fight, { action, target, weapon }: Wire.PlanStep): string {
  const whom = target ? ` ${targetName(fight, target)}` : "";
  return `${phrase(action)}${whom}${weapon ? ` with ${weapon}` : ""}`;
}

/** Gives the step that a plan is about, which is its first with a target. */
export function gist(fight: Fight, { steps }: Terms): string {
  const aimed = steps.filter(({ target }) => target);
  const [main = steps.find(({ action }) => !fight.rules.display.plan?.first?.includes(action))] =
    aimed;
  const { attacks = [] } = fight.rules.display.plan ?? {};
  const any = attacks.length > 1 && attacks.every((action, at) => aimed[at]?.action === action);
  const step = main ?? steps[0];
  return step ? stepText(fight, any && !step.weapon ? { ...step, action: "attack" } : step) : "";
}

export function reactionsText(answers: Terms["answers"]): string {
  const { [ANY_KIND]: rest, ...named } = answers;
  if (Object.keys(named).length) return "Reactions are answered as set below.";
  return rest?.length ? "Each reaction takes its default." : "You are asked about reactions.";
}

export function untilText({ badly_hurt, new_foes, target_down, rounds, conditions }: Wire.Until) {
  const causes = [
    badly_hurt && "on becoming badly hurt",
    new_foes && "when new foes arrive",
    target_down && "when the target is down",
    ...(conditions ?? []).map((condition) => `on becoming ${words(condition)}`),
    rounds && `after ${counted(rounds, "round")}`,
    "when no step is possible",
  ].filter((cause) => typeof cause === "string");
  return `You are asked again ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(causes)}.`;
}

export interface Deed {
  label: string;
  action?: string;
  weapon?: string;
  aimed: boolean;
}

/** Lists what a plan may be built round: any attack, and then the open turn's own options. */
export function deedsFor(fight: Fight, options: Wire.Option[]): Deed[] {
  const { plan_actions: allowed = [], display } = fight.rules;
  const { attacks = [], first = [], closing = [], last = [], more = [] } = display.plan ?? {};
  const routine = [...first, ...closing, ...last, ...more];
  const offered = options
    .filter(({ action, needs }) => allowed.includes(action) && !needs && !routine.includes(action))
    .filter(({ target, weapon, item }) => target ?? !(weapon ?? item))
    .map(({ action, weapon, target }) => ({
      label: actionName(fight, action) + (weapon ? ` with ${weapon}` : ""),
      ...{ action, weapon: weapon ?? undefined, aimed: !!target },
    }));
  const any = attacks.length ? [{ label: "Attack", aimed: true }] : [];
  const deeds: Deed[] = [...any, ...offered];
  if (!deeds.length) {
    return allowed.map((action) => ({ label: actionName(fight, action), action, aimed: true }));
  }
  return deeds.filter(({ label }, at) => deeds.findIndex((each) => each.label === label) === at);
}
