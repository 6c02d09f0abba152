import type { Wire } from "../../client";
import { useFight } from "../context/fight";
import { Form } from "../components/forms/Form";
import { OnceChecked } from "../components/fight/Checking";
import { DisputeRuling } from "../components/fight/Disputes";
import { callOf } from "../components/fight/Roll";
import { Ruling } from "../components/fight/Ruling";
import { Dialog } from "../components/Dialog";
import { Fold } from "../components/Fold";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { toast } from "../components/Toasts";
import { sentence, signed } from "../wording";
import { Verdict, Warnings } from "./Checks";
import { Disputed, ToldList } from "./Findings";
import { Proved, Workings } from "./RollProof";

export function RollDialog({ seq, onClose }: { seq: number; onClose(): void }) {
  const fight = useFight();
  const { api, client, state, seat, plays, isGm } = fight;
  const roll = client.history.at(seq);
  const open = state.disputes.filter((dispute) => dispute.roll === seq);
  const unseals = client.history.events.filter((event) => event.type === "unsealed");
  const explained = useLoaded(() => api.explain(seq), `${open.length} ${unseals.length}`);
  if (roll?.type !== "dice_rolled" && roll?.type !== "secret_rolled") return null;
  // The numbers of a free roll's expression are sealed in the event that called for it.
  const sealed =
    roll.type === "dice_rolled" && roll.purpose === "free_part" ? callOf(fight, roll) : roll;
  const isOpened = (each: Wire.Opened) => each.seq === sealed?.seq;
  const shut = sealed?.seal && !unseals.some(({ opened }) => opened.some(isOpened));
  return (
    <Dialog title={`Roll #${seq}`} onClose={onClose}>
      <OnceChecked>
        <Proved seq={seq} />
      </OnceChecked>
      <Problem error={explained.error} />
      {explained.value ? (
        <Explained explanation={explained.value} />
      ) : (
        explained.loading && <p role="status">Asking for the explanation…</p>
      )}
      {plays && isGm && open.map((each) => <DisputeRuling key={each.id} dispute={each} />)}
      {/* They wait for the explanation, which would push them from under the finger. */}
      <div class="folds" hidden={!explained.value && !explained.error}>
        {!client.checking && <Workings seq={seq} />}
        {plays && isGm && shut && (
          <Fold title="Unseal this roll">
            <Ruling type="unseal" submit="Show its numbers to all" shape={() => ({ roll: seq })} />
          </Fold>
        )}
        {plays && !open.some((dispute) => dispute.seat === seat) && (
          <Fold title="Dispute this roll">
            <Form
              fields={[{ name: "reason", label: "What is wrong?", required: true, wide: true }]}
              submit="Send it to the GM"
              onSubmit={async ({ reason }, _, id) => {
                await client.send({ type: "dispute", roll: seq, reason: String(reason) }, id);
                toast("Your dispute is in the log.");
              }}
            />
          </Fold>
        )}
      </div>
    </Dialog>
  );
}

function Explained({ explanation }: { explanation: Wire.Explanation }) {
  const { verdict, conclusion, declared, rule, modifiers, followed, disputes } = explanation;
  const { voided, reroll, voided_attempts, changes, warnings } = explanation;
  return (
    <>
      {voided && <p class="note warn">A rewind has since undone this roll.</p>}
      {reroll && <p class="note warn">This is a re-roll: it came after a rewind.</p>}
      <ToldList title="What was declared" told={declared} />
      {(rule || !!modifiers?.length) && (
        <div>
          <h3>The rules</h3>
          {rule && <p>{<RuleText rule={rule} />}</p>}
          <ul class="told">
            {modifiers?.map(({ source, value, kind, rule }, index) => (
              <li key={index}>
                <b>{signed(value)}</b>
                <span>
                  {source}
                  {kind === "favour" && " (favour)"}
                  {rule && <small>: {<RuleText rule={rule} />}</small>}
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
      <ToldList title="What followed" told={followed} />
      <ToldList title="Earlier attempts, since rewound" told={voided_attempts} />
      <ToldList title="The GM's changes" told={changes} />
      {disputes.map((dispute) => (
        <Disputed key={dispute.seq} dispute={dispute} />
      ))}
      <div>
        <h3>
          The server's audit <Verdict verdict={verdict} />
        </h3>
        <p>{sentence(conclusion)}</p>
      </div>
      <Warnings warnings={warnings} />
    </>
  );
}

const STANDINGS = { Core: "core rule", House: "house rule", Ref: "reference rule" };

const RuleText = ({ rule }: { rule: Wire.Rule }) => (
  <>
    {rule.text} <span class="tag">{STANDINGS[rule.standing]}</span>
  </>
);
