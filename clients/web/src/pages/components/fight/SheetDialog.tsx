import type { Wire } from "../../../client";
import { fieldOf } from "../../context/display";
import { type Fighter, useFight } from "../../context/fight";
import { phrase, words } from "../../wording";
import { Dialog } from "../Dialog";
import { fieldsOf, isRecord } from "../forms/schemas";
import { Body, describeHits } from "./Body";

interface Props {
  fighter: Fighter;
  hits: number[];
  onClose(): void;
}

export function SheetDialog({ fighter, hits, onClose }: Props) {
  const { rules } = useFight();
  const { body } = rules.display;
  return (
    <Dialog title={fighter.name} onClose={onClose}>
      {!fighter.sheet && <p>This sheet is hidden from you. They look {words(fighter.shape)}.</p>}
      <SheetFigures rules={rules} sheet={fighter.sheet} derived={fighter.derived} />
      {body && (
        <figure class="wounds">
          <Body parts={body.parts} hits={hits} numbered />
          <figcaption>{describeHits({ parts: body.parts, hits })}.</figcaption>
        </figure>
      )}
    </Dialog>
  );
}

interface SheetProps {
  rules: Wire.RuleSetDescription;
  sheet: object | null;
  derived: Record<string, number> | null;
}

export function SheetFigures({ rules, sheet, derived: workedOut }: SheetProps) {
  const given = sheet ? fieldsOf(rules.sheet, sheet) : [];
  const [derived, labels] = [Object.entries(workedOut ?? {}), rules.display.derived];
  return (
    <>
      <Figures
        rows={given
          .filter(({ initial, records }) => !records && initial !== null && initial !== "")
          .map(({ name, label, initial }) => [label, shown(fieldOf(sheet ?? {}, name), initial)])}
      />
      {given
        .filter(({ summary }) => summary?.length)
        .map(({ label, summary }) => (
          <section key={label}>
            <h3>{label}</h3>
            {summary?.map((line) => (
              <p key={line}>{line}</p>
            ))}
          </section>
        ))}
      {derived.length > 0 && <h3>Worked out from the sheet</h3>}
      <Figures rows={derived.map(([key, value]) => [labels?.[key] ?? phrase(key), `${value}`])} />
    </>
  );
}

/** Words a figure of the sheet. A list of named things, such as weapons, shows as their names. */
function shown(value: unknown, written: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  const named = [value]
    .flat()
    .filter(isRecord)
    .flatMap(({ name }) => name ?? []);
  return named.length ? named.join(", ") : `${written}`;
}

function Figures({ rows }: { rows: string[][] }) {
  if (!rows.length) return null;
  return (
    <dl class="figures">
      {rows.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
