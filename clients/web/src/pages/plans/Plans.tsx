/** Shows the plans that stand, beside the prompt and among a seat's tools. */
import type { Wire } from "../../client";
import { ActionButton } from "../components/actions";
import { fightersOf, runs, useFight } from "../context/fight";
import { listed } from "../gm/Targets";
import type { ChoiceState } from "../table/useChoice";
import { gist } from "./terms";
import { type Planner, sharing, withComrades } from "./usePlanner";

interface Props {
  choice: ChoiceState;
  planner: Planner;
}

/** Says why a person is asked in spite of their plan, and lets a stopped one carry on. */
export function WhyAsked({ choice: { prompt, offered }, planner }: Props) {
  const fight = useFight();
  const plan = fight.state.plans?.[prompt?.fighter ?? ""];
  if (!prompt?.why || !plan || !offered) return null;
  const fighters = sharing(fight, plan);
  const stopped = !!plan.stopped || prompt.id > plan.upto;
  return (
    <div class="note warn" role="status" aria-label="Why you are asked">
      <p>{prompt.why}</p>
      {stopped && plan.stopped?.cause !== "target_down" && (
        <ActionButton onPress={() => planner.carryOn(fighters, plan)}>
          Carry on{fighters.length > 1 && ` with all ${fighters.length}`}
        </ActionButton>
      )}
    </div>
  );
}

/** Gives whoever the seat is answering for, or else a player's only fighter. */
function useFighterInHand({ prompt, offered }: ChoiceState): string | undefined {
  const fight = useFight();
  const { state, rules, isGm, plays, finished } = fight;
  if (!plays || finished || !rules.plan_actions?.length) return undefined;
  const own = fightersOf(state).filter(({ id, out }) => !isGm && !out && runs(fight, id));
  const asked = offered || (isGm && prompt?.planned) ? prompt?.fighter : undefined;
  return asked ?? (own.length === 1 ? own[0]?.id : undefined);
}

export function MakePlanButton({ choice, planner }: Props) {
  const fight = useFight();
  const fighter = useFighterInHand(choice);
  if (!fighter || fight.state.plans?.[fighter]) return null;
  return (
    <button
      title="Say what to keep doing, and be asked only when something changes"
      onClick={() => planner.open(withComrades(fight, fighter))}
    >
      Make a plan
    </button>
  );
}

export function CurrentPlan({ choice, planner }: Props) {
  const fight = useFight();
  const fighter = useFighterInHand(choice);
  const plan = fight.state.plans?.[fighter ?? ""];
  return plan ? <PlanRow fighters={sharing(fight, plan)} {...{ plan, planner }} /> : null;
}

export function PlanList({ planner }: { planner: Planner }) {
  const fight = useFight();
  const { state, isGm } = fight;
  const standing = fightersOf(state).filter(({ out }) => !out);
  const groups = standing.flatMap(({ id }) => {
    const plan = state.plans?.[id];
    const fighters = plan ? sharing(fight, plan) : [];
    return plan && fighters[0] === id ? [{ plan, fighters }] : [];
  });
  const own = standing.filter(({ id }) => runs(fight, id));
  const first = own.find(({ id }) => !state.plans?.[id]) ?? own[0];
  return (
    <>
      {groups.map((group) => (
        <PlanRow key={group.fighters[0]} {...group} planner={planner} resumable />
      ))}
      {(first ?? isGm) && (
        <button onClick={() => planner.open(first ? withComrades(fight, first.id) : [])}>
          Make a plan
        </button>
      )}
    </>
  );
}

interface RowProps {
  plan: Wire.Plan;
  fighters: string[];
  planner: Planner;
  resumable?: boolean;
}

function PlanRow({ plan, fighters, planner, resumable }: RowProps) {
  const fight = useFight();
  const whose = listed(fighters.flatMap((id) => fight.state.fighters[id] ?? []));
  const { stopped } = plan;
  const targetDown = stopped?.cause === "target_down";
  return (
    <div class="plan-row" role="group" aria-label={`The plan for ${whose}`}>
      <small>
        <b>
          {stopped ? "Stopped plan" : "Plan"} for <bdi>{whose}</bdi>:
        </b>{" "}
        {gist(fight, plan)}
      </small>
      <div class="row">
        {stopped && !targetDown && (resumable ?? stopped.heeded) && (
          <ActionButton onPress={() => planner.carryOn(fighters, plan)}>Carry on</ActionButton>
        )}
        <button onClick={() => planner.open(fighters, targetDown ? undefined : plan)}>
          Change
        </button>
        <ActionButton onPress={() => planner.drop(fighters)}>Drop</ActionButton>
      </div>
    </div>
  );
}
