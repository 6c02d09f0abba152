/** Shows the parts of a plan that most people leave as they are. */
import type { Wire } from "../../client";
import type { Choice } from "../components/forms/fields";
import { Picker } from "../components/forms/Form";
import { nameOf, useFight } from "../context/fight";
import { counted, phrase, words } from "../wording";
import { Chips } from "./Chips";
import { ANY_KIND, DEFAULT, isNamed, MOST_STEPS, NEAREST, type Terms } from "./terms";

interface StepsProps {
  steps: Wire.PlanStep[];
  targets: string[];
  onChange(steps: Wire.PlanStep[]): void;
}

export function Steps({ steps, targets, onChange }: StepsProps) {
  const fight = useFight();
  const actions = fight.rules.plan_actions ?? [];
  const put = (at: number, step: Wire.PlanStep) => onChange(steps.with(at, step));
  return (
    <div class="stack plan-steps" role="group" aria-label="Steps">
      {steps.map((step, at) => (
        <div key={at}>
          <select
            aria-label={`Step ${at + 1}`}
            value={step.action}
            onChange={({ currentTarget: { value } }) =>
              put(at, { action: value, target: step.target })
            }
          >
            {actions.map((action) => (
              <option key={action} value={action}>
                {phrase(action)}
                {action === step.action && step.weapon ? ` with ${step.weapon}` : ""}
              </option>
            ))}
          </select>
          <select
            aria-label={`Target of step ${at + 1}`}
            value={step.target ?? ""}
            onChange={({ currentTarget: { value } }) => put(at, { ...step, target: value || null })}
          >
            <option value="">any</option>
            {[...new Set([...targets, step.target ?? NEAREST])].map((target) => (
              <option key={target} value={target}>
                {isNamed(target) ? nameOf(fight.state, target) : target.slice(1)}
              </option>
            ))}
          </select>
          <button
            aria-label={`Move step ${at + 1} up`}
            disabled={!at}
            onClick={() => onChange(steps.toSpliced(at, 1).toSpliced(at - 1, 0, step))}
          >
            ↑
          </button>
          <button
            aria-label={`Remove step ${at + 1}`}
            onClick={() => onChange(steps.toSpliced(at, 1))}
          >
            ✕
          </button>
        </div>
      ))}
      <button
        disabled={steps.length >= MOST_STEPS}
        onClick={() => onChange([{ action: actions[0] ?? "", target: NEAREST }, ...steps])}
      >
        Add a first step
      </button>
    </div>
  );
}

interface ReactionsProps {
  fighter: string;
  answers: Terms["answers"];
  onChange(answers: Terms["answers"]): void;
}

const [UNSAID, ASK] = ["", "@ask"];

export function Reactions({ fighter, answers, onChange }: ReactionsProps) {
  const { rules, state } = useFight();
  const kinds = rules.prompts.filter(
    ({ id }) => id !== rules.plan_kind && (id !== "dice" || state.options.dice === "table"),
  );
  function unsaid(kind: string): string {
    const order = state.orders[fighter]?.[kind];
    if (order) return `The standing order: ${words(order.replace("@", "").split(":")[0] ?? "")}`;
    return kind !== "dice" && answers[ANY_KIND]?.length ? "Its default" : "Ask me";
  }
  function pick(kind: string, choice: string) {
    const others = Object.entries(answers).filter(([each]) => each !== kind);
    const given = choice === UNSAID ? [] : [[kind, choice === ASK ? [] : [choice]]];
    onChange(Object.fromEntries([...others, ...given]));
  }
  return (
    <div class="fields" role="group" aria-label="Reactions">
      {kinds.map(({ id, name, orders }) => {
        const all: Choice[] = [
          [UNSAID, unsaid(id)],
          [ASK, "Ask me"],
          [DEFAULT, "Its default"],
          ...orders.map((order): Choice => [order, phrase(order)]),
        ];
        const choices = all.filter(([, text], at) => !at || text !== unsaid(id));
        const given = answers[id] ? (answers[id][0] ?? ASK) : UNSAID;
        const value = choices.some(([choice]) => choice === given) ? given : UNSAID;
        return <Picker key={id} label={name} {...{ value, choices }} onPick={(c) => pick(id, c)} />;
      })}
    </div>
  );
}

const SWITCHES = [
  ["badly_hurt", "Ask on becoming badly hurt"],
  ["new_foes", "Ask when new foes arrive"],
  ["target_down", "Ask when a named target is down"],
] as const;
const ROUNDS = [1, 2, 3, 4, 5, 10, 20];

export function Until({ until, onChange }: { until: Wire.Until; onChange(u: Wire.Until): void }) {
  const { rules } = useFight();
  const { conditions = [], rounds } = until;
  const toggled = (id: string) =>
    conditions.includes(id) ? conditions.filter((each) => each !== id) : [...conditions, id];
  return (
    <>
      {SWITCHES.map(([key, label]) => (
        <label class="tick" key={key}>
          <input
            type="checkbox"
            checked={!!until[key]}
            onChange={() => onChange({ ...until, [key]: !until[key] })}
          />
          {label}
        </label>
      ))}
      <Picker
        label="Ask after"
        value={String(rounds ?? "")}
        choices={[
          ["", "No set time"],
          ...[...new Set([...ROUNDS, rounds ?? 1])].map((count): Choice => [
            String(count),
            counted(count, "round"),
          ]),
        ]}
        onPick={(count) => onChange({ ...until, rounds: Number(count) || null })}
      />
      <Chips
        label="Ask on"
        choices={rules.conditions.filter(({ out }) => !out).map(({ id, name }) => [id, name])}
        picked={conditions}
        onPick={(id) => onChange({ ...until, conditions: toggled(id) })}
      />
    </>
  );
}
