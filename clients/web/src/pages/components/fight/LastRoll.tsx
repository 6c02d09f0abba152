import { isTableEvent, isVoided, type Wire } from "../../../client";
import { toneOf } from "../../context/display";
import { useFight } from "../../context/fight";
import { phrase } from "../../wording";
import { narrated } from "./Log";
import { isAutomatic, isDecision } from "./moments";
import { Dice, RollButton, type Rolled } from "./Roll";

const CONSEQUENCES = ["damage_taken", "condition_began", "worked_out", "expression_rolled"];

/** Shows the latest dice and each step to what they did, until the next action begins. */
export function LastRoll({ upTo, voided }: { upTo?: number; voided: Wire.State["voided"] }) {
  const { client, rules } = useFight();
  const recent = client.history
    .between((upTo ?? client.history.head.seq) - 200, upTo)
    .filter((event) => !isTableEvent(event) && !isVoided(event, voided));
  const rolls = recent.filter((event) => event.type === "dice_rolled");
  const drawOf = (seq = 0) => client.proofs.get(seq)?.draw?.seq ?? seq;
  const latest = rolls.filter(({ seq }) => drawOf(seq) === drawOf(rolls.at(-1)?.seq));
  const roll = leading(latest, rules.display);
  const after = recent.filter(({ seq }) => roll && seq > roll.seq);
  const decisions = after.filter(isDecision);
  // A bot acts before anyone could read the dice, so at the table they stay, marked as earlier.
  const over = decisions.some((each) => upTo !== undefined || !isAutomatic(each));
  if (!roll || over) return <div class="last-roll" />;

  const telling = [...CONSEQUENCES, ...(rules.display.consequences ?? [])];
  const ends = after.find(
    (each) => isDecision(each) || (each.type === "dice_rolled" && isAimed(each)),
  );
  const steps = after.filter(({ seq }) => seq < (ends?.seq ?? Infinity));
  return (
    <section class="last-roll" aria-label="The last roll" key={roll.seq}>
      <RollButton roll={roll} earlier={decisions.length > 0} />
      <div class="steps">
        {steps.map((event) =>
          event.type === "dice_rolled" ? (
            <span key={event.seq} class="step">
              {event.purpose !== "free_part" && phrase(event.purpose)} <Dice roll={event} />
            </span>
          ) : (
            telling.includes(event.type) && <span key={event.seq}>{narrated(event)} </span>
          ),
        )}
      </div>
    </section>
  );
}

const isAimed = (roll: Rolled) => !!roll.outcome && !!roll.target;

/** Picks the roll to show from a draw's attacks: the last attacker's last hit, if they had one. */
function leading(rolls: Rolled[], display: Wire.Display): Rolled | undefined {
  const checks = rolls.filter(isAimed);
  const own = checks.filter((each) => each.fighter === checks.at(-1)?.fighter);
  const told = own.findLast((each) => toneOf(each.outcome ?? "", display) === "good");
  const last = rolls.at(-1);
  return told ?? own.at(-1) ?? rolls.find((each) => each.fighter === last?.fighter);
}
