/** Lists the rolls, and explains any one of them from its cause to its faces. */
import { useState } from "preact/hooks";
import { DiceStream } from "../../client/dice";
import type { Level, RevealedDraw } from "../../client/draws";
import type { LoggedEvent } from "../../client/schema";
import { type Rolled, type Story, words } from "./story";
import type { Report } from "./verify";

const PAGE = 25;
const WORDS = 2 ** 32;
const SEEN = "Your own secret is in these dice, so nobody chose or foresaw them.";
const MEANINGS: Record<Level, string> = {
  witnessed:
    "Witnesses' secrets are in these dice. That proves to each of them, with their receipt, that nobody chose or foresaw them.",
  committed:
    "These dice were fixed before the action was declared. The host could have looked ahead.",
  degraded: "A witness did not answer. The host knew these dice, and could have preferred them.",
  entered: "These are real dice, typed in. Only the record of them is protected.",
  sealed: "This roll is secret. Its dice can be checked once it is unsealed.",
  unproved: "This roll comes at or after a fault, so nothing is proved of it.",
};

interface Props {
  report: Report;
  roll: Rolled;
}

const listed = (value: unknown) => [value].flat().join(", ");

/** Grades a roll. Dice that add up prove nothing in a file that its signer did not make. */
function levelOf({ report: { log }, roll }: Props): Level {
  return (log.signed && !log.broken && log.dice.proofs.get(roll.seq)?.level) || "unproved";
}

export function Rolls({ report }: { report: Report }) {
  const [asked, setAsked] = useState("");
  const [length, setLength] = useState(PAGE);
  const { story } = report;
  const wanted = asked.trim().replace(/^#/, "").toLowerCase();
  const matches = (roll: Rolled) =>
    /^\d+$/.test(wanted)
      ? roll.seq === Number(wanted)
      : `${story.describe(roll)} ${levelOf({ report, roll })}`.toLowerCase().includes(wanted);
  const rolls = story.rolls.filter(matches);
  return (
    <section aria-label="Rolls">
      <h2>Rolls</h2>
      <label>
        Find a roll by its number, its fighter or its level
        <input
          type="search"
          value={asked}
          onInput={(event) => setAsked(event.currentTarget.value)}
        />
      </label>
      {!rolls.length && <p>{wanted ? "No roll matches that." : "No dice were rolled."}</p>}
      <div>
        {rolls.slice(0, length).map((roll) => (
          <Entry key={roll.seq} {...{ report, roll }} />
        ))}
      </div>
      {rolls.length > length && (
        <button onClick={() => setLength(length + 10 * PAGE)}>Show later rolls</button>
      )}
    </section>
  );
}

function Entry({ report, roll }: Props) {
  const [open, setOpen] = useState(false);
  const { story } = report;
  return (
    <details data-roll={roll.seq} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <small>#{roll.seq}</small> <bdi>{story.describe(roll)}</bdi> <b>{listed(roll.faces)}</b>{" "}
        <small>
          d{listed(roll.sides)} · {levelOf({ report, roll })}
          {story.voidedBy.has(roll.seq) && " · voided"}
        </small>
      </summary>
      {open && <Explained {...{ report, roll }} />}
    </details>
  );
}

function Explained({ report, roll }: Props) {
  const { story, log, answered, withheld } = report;
  const level = levelOf({ report, roll });
  const draw = level === "unproved" ? undefined : log.dice.proofs.get(roll.seq)?.draw;
  const seen = level === "witnessed" && answered.has(draw?.opened?.id ?? 0);
  const tone = level === "unproved" ? "fail" : draw && level !== "degraded" ? "pass" : "unchecked";
  const [cause, rewind] = [story.causes.get(roll.seq), story.voidedBy.get(roll.seq)];
  const sum = story.sums.get(roll.seq);
  const working = sum ? `${sum.working}${sum.outcome ? `; ${sum.outcome}` : ""}` : arithmetic(roll);
  const added = level !== "unproved" && !log.dice.fault && (sum || roll.purpose === "free");
  return (
    <div class="explained">
      <p class={`note ${tone}`}>
        {draw && "These faces follow from their draw. "}
        {seen ? SEEN : MEANINGS[level]}
      </p>
      {rewind && <p class="note unchecked">The rewind at event {rewind} has voided this roll.</p>}
      {cause && (
        <p>
          It came after event {cause.seq}, in which {deed(story, cause)}.
        </p>
      )}
      <p>
        {withheld.has(sum?.seq ?? roll.seq)
          ? "Its modifiers and total are sealed from this copy."
          : `${added ? "It adds up" : "The log's word, not checked here"}: ${working}.`}
      </p>
      {draw && <Workings {...{ report, roll, draw }} />}
    </div>
  );
}

function deed(story: Story, cause: LoggedEvent): string {
  if (cause.type === "option_chosen")
    return `${story.fighter(cause.fighter)} chose “${cause.label}”`;
  const what = cause.type.endsWith("_called")
    ? "called for a free roll"
    : `gave the ruling “${words(cause.type)}”`;
  return `${story.seat(cause.by)} ${what}`;
}

function arithmetic({ faces, kept, modifiers, total, needed, outcome }: Rolled): string {
  const terms = (modifiers ?? []).map(({ value, source, kind }) => {
    const size = `${value < 0 ? "" : "+"}${value}`;
    return `${size} ${kind === "bonus" ? source : `${kind} (${source})`}`;
  });
  const results = [
    `keeps ${listed(kept.map((index) => faces[index]))}`,
    ...terms,
    typeof total === "number" && `total ${total}`,
    typeof needed === "number" && `needs ${needed}`,
    outcome && words(outcome),
  ];
  return results.filter(Boolean).join("; ");
}

function Workings({ report, roll, draw }: Props & { draw: RevealedDraw }) {
  const { previous, link, seed, opened } = draw;
  const witnesses = opened && !opened.degraded ? opened.witnesses : [];
  const rows = [
    ["The server's promise, logged earlier", previous],
    [`Its link, at event ${draw.seq}, whose SHA-256 is that promise`, link],
    ...witnesses.flatMap(({ id, seat, commitment }) => [
      [`The commitment of ${report.story.seat(seat)}, at event ${opened?.id}`, commitment],
      ["Their secret, whose SHA-256 is that commitment", opened?.secrets.get(id)],
    ]),
    ["The seed: the SHA-256 of haymaker/draw/1, the link and each secret", seed],
    ...wordsOf(report, roll, draw).map(({ nth, word }) => [
      `Word ${nth % 8} of block ${Math.floor(nth / 8)}, the SHA-256 of the seed and that number`,
      isFair(word, roll.sides)
        ? `${word} mod ${roll.sides}, plus 1 = ${(word % roll.sides) + 1}`
        : `${word} is skipped, to keep the die fair`,
    ]),
  ];
  return (
    <dl>
      {rows.map(([label, value], index) => (
        <div key={index}>
          <dt>{label}</dt>
          <dd>
            <code>{value}</code>
          </dd>
        </div>
      ))}
    </dl>
  );
}

const isFair = (word: number, sides: number) => word < WORDS - (WORDS % sides);

/** Deals the draw again as far as this roll, and gives the words that the roll took. */
function wordsOf({ story, log }: Report, roll: Rolled, draw: RevealedDraw) {
  const stream = new DiceStream(draw.seed);
  const sharing = ({ seq }: Rolled) =>
    seq <= roll.seq && log.dice.proofs.get(seq)?.draw?.seq === draw.seq;
  let [taken, nth]: [{ nth: number; word: number }[], number] = [[], 0];
  for (const { sides, faces } of story.rolls.filter(sharing)) {
    taken = [];
    for (let dealt = 0; dealt < faces.length; nth++) {
      // A die with as many sides as there are words shows the word itself, plus one.
      const word = (stream.faces(WORDS, 1)[0] ?? 1) - 1;
      taken.push({ nth, word });
      if (isFair(word, sides)) dealt++;
    }
  }
  return taken;
}
