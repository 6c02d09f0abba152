/** Shows what this browser has worked out of one roll for itself. */
import type { Proof, Wire } from "../../client";
import { isDecision } from "../components/fight/moments";
import { Dice, LEVELS, LevelMark, purposeOf } from "../components/fight/Roll";
import { SecretDice, secretPurposeOf } from "../components/fight/SecretRoll";
import { Fold } from "../components/Fold";
import { type Fight, seatName, useFight } from "../context/fight";

export function Proved({ seq }: { seq: number }) {
  const fight = useFight();
  const { client } = fight;
  const roll = client.history.at(seq);
  if (roll?.type !== "dice_rolled" && roll?.type !== "secret_rolled") return null;
  const secret = roll.type === "secret_rolled";
  const proof = client.proofs.get(seq) ?? { level: "unproved" };
  const cause = proof.draw && client.history.events.slice(0, proof.draw.seq).findLast(isInput);
  const planned = cause?.type === "option_chosen" && cause.how === "plan";
  return (
    <>
      <div class="big-roll">
        <h3>{secret ? secretPurposeOf(fight, roll) : purposeOf(fight, roll)}</h3>
        {secret ? <SecretDice roll={roll} /> : <Dice roll={roll} />}
      </div>
      <div class={`note ${LEVELS[proof.level].tone}`}>
        <p>
          <LevelMark level={proof.level} /> {LEVELS[proof.level].means}{" "}
          {proof.draw && "This browser worked these dice out again, and they match."}{" "}
          {client.sawThrough(seq) && <b>Your own secret is in them.</b>}{" "}
          {planned && `A plan called for them, and ${witnessedBy(fight, proof)} witnessed them.`}
        </p>
      </div>
    </>
  );
}

const isInput = (event: Wire.LoggedEvent) => isDecision(event) || event.type === "free_roll_called";

function witnessedBy({ state }: Fight, { level, draw }: Proof): string {
  const seats = level === "witnessed" ? (draw?.opened?.witnesses ?? []) : [];
  const names = new Set(seats.map(({ seat }) => seatName(state, seat)));
  return names.size ? `only ${[...names].join(" and ")}` : "nobody";
}

export function Workings({ seq }: { seq: number }) {
  const { client, state } = useFight();
  const draw = client.proofs.get(seq)?.draw;
  if (!draw) return null;
  const { previous, link, seed, opened } = draw;
  const secrets = (opened && !opened.degraded ? opened.witnesses : []).map(({ id, seat }) => [
    `The secret of ${seatName(state, seat)}`,
    opened?.secrets.get(id),
  ]);
  const rows = [
    ["The server's promise, made earlier", previous],
    ["Its link, whose SHA-256 is that promise", link],
    ...secrets,
    ["The seed: SHA-256 of haymaker/draw/1, the link and the secrets", seed],
  ];
  return (
    <Fold title="The hashes behind it">
      <dl class="hashes">
        {rows.map(([label, hash]) => (
          <div key={hash}>
            <dt>{label}</dt>
            <dd class="mono">{hash}</dd>
          </div>
        ))}
      </dl>
    </Fold>
  );
}
