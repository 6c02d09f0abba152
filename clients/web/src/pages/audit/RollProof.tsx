/** Shows what this browser has worked out of one roll for itself. */
import { Dice, LEVELS, LevelMark, purposeOf } from "../components/fight/Roll";
import { SecretDice, secretPurposeOf } from "../components/fight/SecretRoll";
import { Fold } from "../components/Fold";
import { seatName, useFight } from "../context/fight";

export function Proved({ seq }: { seq: number }) {
  const fight = useFight();
  const { client } = fight;
  const roll = client.history.at(seq);
  if (roll?.type !== "dice_rolled" && roll?.type !== "secret_rolled") return null;
  const secret = roll.type === "secret_rolled";
  const proof = client.proofs.get(seq) ?? { level: "unproved" };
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
          {client.sawThrough(seq) && <b>Your own secret is in them.</b>}
        </p>
      </div>
    </>
  );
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
