import { useState } from "preact/hooks";
import { isVoided, type Level } from "../../client";
import { useFight } from "../context/fight";
import { Problem } from "../components/Frame";
import { useLoaded } from "../components/hooks";
import { Panel } from "../components/Panel";
import { LEVELS, LevelMark, RollButton } from "../components/fight/Roll";
import { SecretRollButton } from "../components/fight/SecretRoll";
import { Checks, Verdict } from "./Checks";
import { Evidence } from "./Evidence";
import { Interventions, isIntervention } from "./Interventions";
import { Luck } from "./Luck";

const PAGE = 15;

export function AuditView() {
  const { api, client, finished } = useFight();
  const [asked, setAsked] = useState(0);
  // An audit reads the whole log, so ordinary play does not start another.
  const latest = client.history.events.findLast(isIntervention)?.seq;
  const occasion = [asked, finished, latest].join();
  const { value: report, error, loading } = useLoaded(api.audit, occasion);
  const audited = parseInt(report?.head ?? "");
  return (
    <div class="audit">
      <div class="stack">
        <Evidence />
        <Panel title="The server's audit" aside={report && <Verdict verdict={report.verdict} />}>
          <p>
            It also runs the rules again, and it is the host's word.{" "}
            <span role="status">
              {loading ? "Auditing…" : report && `It covers events 1 to ${audited}.`}
            </span>
          </p>
          <Problem error={error} />
          {report && <Checks {...report} />}
          {!loading && audited !== client.history.head.seq && (
            <button onClick={() => setAsked(asked + 1)}>Audit again</button>
          )}
        </Panel>
      </div>
      <div class="stack">
        {report && <Interventions report={report} />}
        <Rolls />
        {report && <Luck luck={report.luck} />}
      </div>
    </div>
  );
}

function Rolls() {
  const { client, state } = useFight();
  const [only, setOnly] = useState<Level>();
  const [length, setLength] = useState(PAGE);
  const all = client.history.events
    .filter((event) => event.type === "dice_rolled" || event.type === "secret_rolled")
    .reverse();
  const at = (level: Level) => all.filter(({ seq }) => client.proofs.get(seq)?.level === level);
  const rolls = only ? at(only) : all;
  return (
    <Panel title="Rolls" aside={<small>Click one to see why, or to dispute it</small>}>
      {!all.length && <p class="empty">No dice have been rolled yet.</p>}
      {(Object.keys(LEVELS) as Level[])
        .filter((level) => at(level).length)
        .map((level) => (
          <button
            key={level}
            class="level-key"
            aria-pressed={level === only}
            onClick={() => setOnly(level === only ? undefined : level)}
          >
            <span>
              <b>{at(level).length}</b> <LevelMark level={level} />
            </span>
            <small>{LEVELS[level].means}</small>
          </button>
        ))}
      <div class="rolls">
        {rolls.slice(0, length).map((roll) => (
          <div key={roll.seq} class={isVoided(roll, state.voided) ? "entry voided" : "entry"}>
            {roll.type === "secret_rolled" ? (
              <SecretRollButton roll={roll} />
            ) : (
              <RollButton roll={roll} />
            )}
          </div>
        ))}
      </div>
      {rolls.length > length && (
        <button onClick={() => setLength(length + 10 * PAGE)}>Show earlier rolls</button>
      )}
    </Panel>
  );
}
