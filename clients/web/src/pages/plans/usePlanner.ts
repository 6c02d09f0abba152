/** Holds the plan that is being made, and sends plans. */
import { commandId, plainSteps, type Wire } from "../../client";
import { useDraft } from "../context/drafts";
import { type Fight, fightersOf, runs, useFight } from "../context/fight";
import { ANY_KIND, type Deed, deedsFor, DEFAULT, isNamed, NEAREST, type Terms } from "./terms";

export interface PlanDraft extends Omit<Terms, "steps"> {
  /** The command's id, so that a press which is repeated after a reload counts once. */
  id: string;
  fighters: string[];
  deeds: Deed[];
  deed: number;
  target: string;
  /** Present once the steps have been changed by hand. */
  steps?: Wire.PlanStep[];
}

export type Planner = ReturnType<typeof usePlanner>;

const NEEDING_A_WEAPON = ["strike", "shoot", "reload"];

export function usePlanner() {
  const fight = useFight();
  const { state, prompt, rules, client } = fight;
  const [draft, setDraft] = useDraft<PlanDraft | undefined>("plan", undefined);

  /** Opens the form, for a new plan or to change the one that these fighters have. */
  function open(fighters: string[], plan?: Wire.Plan) {
    const [first = ""] = fighters;
    const onTurn = prompt?.fighter === first && prompt.kind === rules.plan_kind;
    const earlier = state.plans?.[first];
    setDraft({
      id: commandId(),
      fighters,
      deeds: deedsFor(fight, onTurn ? prompt.options : []),
      deed: 0,
      target: NEAREST,
      steps: plan?.steps,
      until: plan?.until ?? { badly_hurt: true, new_foes: true },
      answers: earlier?.answers ?? { [ANY_KIND]: [DEFAULT] },
    });
  }

  const amend = (changes: Partial<PlanDraft>) =>
    setDraft((now) => now && { ...now, ...changes, id: commandId() });

  const aim = (target: string) =>
    amend({ target, steps: undefined, until: { ...draft?.until, target_down: isNamed(target) } });

  async function start() {
    if (!draft) return;
    const { id, fighters, until, answers } = draft;
    const steps = stepsOf(fight, draft);
    if (!fighters.length) throw new Error("Pick at least one fighter");
    if (!steps.length) throw new Error("A plan needs at least one step");
    await client.send({ type: "set_plan", fighters, steps, until, answers }, id);
    setDraft(undefined);
  }

  const drop = (fighters: string[]) => client.send({ type: "set_plan", fighters, steps: [] });

  const carryOn = (fighters: string[], { steps, until, answers }: Terms) =>
    client.send({ type: "set_plan", fighters, steps, until, answers });

  return { draft, open, amend, aim, start, drop, carryOn, close: () => setDraft(undefined) };
}

export function stepsOf({ rules, state }: Fight, draft: PlanDraft): Wire.PlanStep[] {
  if (draft.steps) return draft.steps;
  const { action, weapon, aimed } = draft.deeds[draft.deed] ?? {};
  const armed = draft.fighters.some((id) => {
    const { weapons } = { ...state.fighters[id]?.sheet } as { weapons?: unknown[] };
    return weapons?.length !== 0;
  });
  return plainSteps(rules, { action, weapon, target: aimed ? draft.target : null }).filter(
    (step) => armed || step.action === action || !NEEDING_A_WEAPON.includes(step.action),
  );
}

/** Lists the fighter, and then those of their side whom the seat runs with no plan under way. */
export function withComrades(fight: Fight, fighter: string): string[] {
  const { state } = fight;
  const unplanned = (id: string) => !state.plans?.[id] || !!state.plans[id].stopped;
  const comrades = fightersOf(state).filter(
    ({ id, side, out }) =>
      !out && side === state.fighters[fighter]?.side && runs(fight, id) && unplanned(id),
  );
  const led = fight.isGm && runs(fight, fighter) ? comrades.map(({ id }) => id) : [];
  return [...new Set([fighter, ...led])];
}

/** Lists those still in the fight who were given this same plan, and whose plan is in the same state. */
export function sharing({ state }: Fight, plan: Wire.Plan): string[] {
  return Object.entries(state.plans ?? {})
    .filter(([id]) => state.fighters[id] && !state.fighters[id].out)
    .filter(([, each]) => each.id === plan.id && each.stopped?.cause === plan.stopped?.cause)
    .map(([id]) => id);
}
