/** Lists all that was done to a fight from outside its rules, with the rolls that each affected. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isTableEvent, type Wire } from "../../client";
import { RollButton } from "../components/fight/Roll";
import { Panel } from "../components/Panel";
import { useFight } from "../context/fight";
import { counted } from "../wording";
import { Disputed, ToldList } from "./Findings";

// prettier-ignore
const LISTED = [
  "rewound", "fight_forked", "draw_degraded", "roll_disputed", "dispute_ruled", "unsealed",
  "secret_kept",
];
const ROLLS_AT_FIRST = 4;

/** Says whether an event adds to this list. A ruling is a play event that answers no prompt. */
export const isIntervention = (event: Wire.LoggedEvent) =>
  LISTED.includes(event.type) ||
  (!!event.by && !isTableEvent(event) && event.type !== "option_chosen");

export function Interventions({ report }: { report: Wire.Report }) {
  const { rewinds, degraded = [], disputes, changes } = report;
  return (
    <Panel title="Rewinds, rulings and disputes">
      <Group title="Rewinds and forks" count={rewinds.length}>
        {rewinds.map(({ seq, text, voided = [], restored = [], omitted = 0 }) => (
          <Entry key={seq} seq={seq} text={text}>
            {omitted > 0 && (
              <small>It leaves out the parent's last {counted(omitted, "event")}.</small>
            )}
            <Rolls verb="It voided" rolls={voided} />
            {restored.length > 0 && <Rolls verb="It put back" rolls={restored} />}
          </Entry>
        ))}
      </Group>
      <Group title="Degraded draws" count={degraded.length}>
        {degraded.map(({ seq, text, rolls = [] }) => (
          <Entry key={seq} seq={seq} text={text}>
            <Rolls verb="It gave" rolls={rolls} />
          </Entry>
        ))}
      </Group>
      <Group title="Disputes" count={disputes.length}>
        {disputes.map((dispute) => (
          <Disputed key={dispute.seq} dispute={dispute} />
        ))}
      </Group>
      <Group title="Rulings and other GM changes" count={changes.length}>
        <ToldList told={changes} />
      </Group>
    </Panel>
  );
}

function Group(props: { title: string; count: number; children: ComponentChildren }) {
  const { title, count, children } = props;
  return (
    <section class="stack" aria-label={title}>
      <h3>
        {title} <small>{count || "none"}</small>
      </h3>
      {children}
    </section>
  );
}

function Entry(props: { seq: number; text?: string; children: ComponentChildren }) {
  return (
    <div class="intervention">
      <p>
        <small>#{props.seq}</small> <bdi>{props.text}</bdi>
      </p>
      {props.children}
    </div>
  );
}

function Rolls({ verb, rolls }: { verb: string; rolls: number[] }) {
  const { history } = useFight().client;
  const [all, setAll] = useState(false);
  const shown = all ? rolls : rolls.slice(0, ROLLS_AT_FIRST);
  return (
    <>
      <small>
        {verb} {rolls.length ? `${counted(rolls.length, "roll")}:` : "no roll."}
      </small>
      {shown.map((seq) => {
        const roll = history.at(seq);
        return roll?.type === "dice_rolled" && <RollButton key={seq} roll={roll} />;
      })}
      {shown.length < rolls.length && (
        <button onClick={() => setAll(true)}>Show all {rolls.length}</button>
      )}
    </>
  );
}
