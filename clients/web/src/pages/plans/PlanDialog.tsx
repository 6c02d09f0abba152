/** Draws the form for a plan. It opens with a plain plan filled in, ready to start. */
import { ActionButton } from "../components/actions";
import { Dialog } from "../components/Dialog";
import { Fold } from "../components/Fold";
import { fightersOf, runs, useFight } from "../context/fight";
import { listed, Targets } from "../gm/Targets";
import { capital } from "../wording";
import { Chips } from "./Chips";
import { Reactions, Steps, Until } from "./PlanDetails";
import { NEAREST, reactionsText, stepText, targetName, untilText, WEAKEST } from "./terms";
import { type PlanDraft, type Planner, stepsOf } from "./usePlanner";

export function PlanDialog({ planner, draft }: { planner: Planner; draft: PlanDraft }) {
  const fight = useFight();
  const { state, isGm } = fight;
  const { amend, aim } = planner;
  const standing = fightersOf(state).filter(({ out }) => !out);
  const own = standing.filter(({ id }) => runs(fight, id));
  const picked = draft.fighters.flatMap((id) => state.fighters[id] ?? []);
  const foes = standing.filter(({ side }) => picked.every((each) => each.side !== side));
  const targets = [NEAREST, WEAKEST, ...foes.map(({ id }) => id)];
  const steps = stepsOf(fight, draft);
  const pick = (fighters: string[]) => amend({ fighters });
  const toggled = (id: string) =>
    draft.fighters.includes(id)
      ? draft.fighters.filter((each) => each !== id)
      : [...draft.fighters, id];
  return (
    <Dialog title="Make a plan" onClose={planner.close}>
      <div class="plan-form stack">
        {isGm && <Targets picked={draft.fighters} onPick={pick} />}
        {!isGm && own.length > 1 && (
          <Chips
            label="Who"
            choices={own.map(({ id, name }) => [id, name])}
            picked={draft.fighters}
            onPick={(id) => pick(toggled(id))}
          />
        )}
        <Chips
          label="Keep doing"
          choices={draft.deeds.map(({ label }, at) => [String(at), label])}
          picked={draft.steps ? [] : [String(draft.deed)]}
          onPick={(at) => amend({ deed: Number(at), steps: undefined })}
        />
        <Chips
          label="Target"
          choices={targets.map((id) => [
            id,
            id in state.fighters ? targetName(fight, id) : capital(targetName(fight, id)),
          ])}
          picked={draft.steps || !draft.deeds[draft.deed]?.aimed ? [] : [draft.target]}
          onPick={aim}
        />
        <ActionButton class="primary" onPress={planner.start}>
          Start the plan{picked.length > 1 || (isGm && picked.length) ? `: ${listed(picked)}` : ""}
        </ActionButton>
        <div class="note" aria-label="What the plan does" role="group">
          <p>At each turn, the first of these that is possible:</p>
          <ol>
            {steps.map((step, at) => (
              <li key={at}>{stepText(fight, step)}</li>
            ))}
          </ol>
          <p>
            {reactionsText(draft.answers)} {untilText(draft.until)}
          </p>
        </div>
        <Fold title="Steps, reactions and when to ask">
          <Steps {...{ steps, targets }} onChange={(steps) => amend({ steps })} />
          <Reactions
            fighter={draft.fighters[0] ?? ""}
            answers={draft.answers}
            onChange={(answers) => amend({ answers })}
          />
          <Until until={draft.until} onChange={(until) => amend({ until })} />
        </Fold>
        <small>
          Only {isGm ? "you, and a player whose fighter it is," : "you and the GM"} can read it.
          Dice that it rolls while you are away are not witnessed by you.
        </small>
      </div>
    </Dialog>
  );
}
