/** Lists the secret rolls, with the hashes behind each one that this copy can read. */
import type { EventOf } from "../../client/history";
import type { Report } from "./verify";

export function SecretRolls({ report }: { report: Report }) {
  const rolls = report.log.history.events.filter((event) => event.type === "secret_rolled");
  if (!rolls.length) return null;
  return (
    <section aria-label="Secret rolls">
      <h2>Secret rolls</h2>
      <div>
        {rolls.map((roll) => (
          <Entry key={roll.seq} {...{ report, roll }} />
        ))}
      </div>
    </section>
  );
}

function Entry({ report, roll }: { report: Report; roll: EventOf<"secret_rolled"> }) {
  const { log, story } = report;
  const proof = log.signed && !log.broken ? log.dice.proofs.get(roll.seq) : undefined;
  const level = proof?.level ?? "unproved";
  const { draw } = proof ?? {};
  const thrown = level === "unproved" ? [] : (roll.throws ?? []);
  const rows = draw && [
    ["The server's promise, logged before the roll was called", draw.previous],
    ["Its link, whose SHA-256 is that promise", draw.link],
    ["The seed: the SHA-256 of haymaker/draw/1 and the link", draw.seed],
  ];
  return (
    <details data-roll={roll.seq}>
      <summary>
        <small>#{roll.seq}</small> <bdi>{story.seat(roll.seat)}</bdi>{" "}
        <b>{thrown.map(({ sides, faces }) => `${faces.join(", ")} (d${sides})`).join("; ")}</b>{" "}
        <small>{level}</small>
      </summary>
      <div class="explained">
        {level === "sealed" && (
          <p class="note unchecked">Its dice can be checked once the GM has unsealed it.</p>
        )}
        {draw && <p class="note pass">These faces follow from a link that was promised earlier.</p>}
        {thrown.length > 0 && (
          <p>
            The log's word, not checked here: <bdi>{String(roll.expression)}</bdi> came to{" "}
            {String(roll.total)}.
          </p>
        )}
        <dl>
          {rows?.map(([label, hash]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <code>{hash}</code>
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </details>
  );
}
