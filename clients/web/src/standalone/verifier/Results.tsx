/** Shows the verdict, each check, what was not checked, and the rewinds. */
import { fingerprint } from "../../client/signing";
import { type Finding, some } from "./findings";
import { Rolls } from "./Rolls";
import { SecretRolls } from "./SecretRolls";
import type { Rewind } from "./story";
import type { Report } from "./verify";

const NAMES: Record<string, string> = {
  log: "The chain",
  signature: "The signature",
  dice: "The dice",
  seals: "The seals",
  receipt: "Your receipt",
  fingerprint: "Your fingerprint",
};
const VERDICTS = { pass: "✓ Holds", fail: "✕ Proved wrong", unchecked: "? Cannot tell" };
const MOST_REWINDS = 200;

export function sentence({ verdict, event, detail }: Finding): string {
  const text = verdict === "fail" && event ? `Event ${event}: ${detail}` : detail;
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function Results({ report }: { report: Report }) {
  const { file, story, checks, warnings } = report;
  return (
    <>
      <section aria-label="Verdict">
        <h2>
          <bdi>{story.title || "A fight"}</bdi>
        </h2>
        <Verdict report={report} />
        <ul class="checks">
          {Object.entries(checks).map(([name, finding]) => (
            <li
              key={name}
              data-check={name}
              data-verdict={finding.verdict}
              data-event={finding.event}
            >
              <p>
                <b>{NAMES[name]}</b>
                <small>{sentence(finding)}</small>
              </p>
              <span class={`tag ${finding.verdict}`}>{VERDICTS[finding.verdict]}</span>
            </li>
          ))}
        </ul>
        {warnings.map((warning) => (
          <p key={warning} class="note unchecked">
            {warning}
          </p>
        ))}
        <p>
          <small>
            The fingerprint that the file claims: <code>{fingerprint(file.head)}</code>
          </small>
        </p>
      </section>
      <NotChecked report={report} />
      <Rewinds report={report} />
      <Rolls report={report} />
      <SecretRolls report={report} />
    </>
  );
}

function Verdict({ report: { overall, checks, log } }: { report: Report }) {
  const intact = checks.log?.verdict === "pass" && checks.signature?.verdict === "pass";
  // A sealed part is outside the signature, so anyone who has held the file could have changed it.
  const signedFor = intact && !(log.badSeal && overall === checks.seals);
  const [headline, advice] = {
    pass: [
      "The dice hold.",
      "So do the chain, the signature and the seals. The rules were not checked.",
    ],
    unchecked: ["Nothing is proved wrong, but not all could be checked.", sentence(overall)],
    fail: [
      signedFor ? "This fight does not hold." : "This file does not hold.",
      `${sentence(overall)} ${
        signedFor
          ? "Keep these files: they show the same to anyone."
          : "It may have been damaged or edited since it was saved, so export it again before you blame the host."
      }`,
    ],
  }[overall.verdict];
  return (
    <p
      class={`note ${overall.verdict}`}
      role="status"
      aria-label="Verdict"
      data-verdict={overall.verdict}
    >
      <b>{headline}</b> {advice}
    </p>
  );
}

function NotChecked({ report: { checks } }: { report: Report }) {
  return (
    <section aria-label="Not checked">
      <h2>Not checked</h2>
      <p>
        <b>The rules.</b> This page does not know them. Apart from free and secret rolls, it has not
        checked which dice were called for, the modifiers, totals, outcomes or damage, or who had
        the right to act or to seal. <code>haymaker verify</code> checks those.
      </p>
      {!checks.receipt && !checks.fingerprint && (
        <p>
          <b>That this is the fight you played.</b> The host holds the signing key, and could remake
          a whole fight that passes. Add your receipt to rule that out.
        </p>
      )}
    </section>
  );
}

function Rewinds({ report: { story } }: { report: Report }) {
  const { rewinds } = story;
  if (!rewinds.length) return null;
  function told({ event, voided, restored }: Rewind): string {
    const deed = event.type === "rewound" ? "rewound to" : "forked the fight at";
    const undone = voided.length ? `voids roll ${some(voided, 20)}` : "voids no roll";
    const back = restored.length ? `, and puts back roll ${some(restored, 20)}` : "";
    return `${story.seat(event.by)} ${deed} prompt ${event.prompt}, which ${undone}${back}.`;
  }
  return (
    <section aria-label="Rewinds and forks">
      <h2>Rewinds and forks</h2>
      <p>Each is lawful, and gives new dice. It is also how a GM would fish for a better roll.</p>
      <ul>
        {rewinds.slice(0, MOST_REWINDS).map((rewind) => (
          <li key={rewind.event.seq}>
            <small>#{rewind.event.seq}</small> {told(rewind)}{" "}
            {rewind.event.reason && <q>{String(rewind.event.reason)}</q>}
          </li>
        ))}
        {rewinds.length > MOST_REWINDS && <li>There are {rewinds.length - MOST_REWINDS} more.</li>}
      </ul>
    </section>
  );
}
