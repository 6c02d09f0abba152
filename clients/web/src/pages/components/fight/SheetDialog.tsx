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
  const given = fighter.sheet ? fieldsOf(rules.sheet, fighter.sheet) : [];
  const { body, derived: labels } = rules.display;
  const derived = Object.entries(fighter.derived ?? {});
  return (
    <Dialog title={fighter.name} onClose={onClose}>
      {!fighter.sheet && <p>This sheet is hidden from you. They look {words(fighter.shape)}.</p>}
      <Figures
        rows={given
          .filter(({ initial, records }) => !records && initial !== null && initial !== "")
          .map(({ name, label, initial }) => [
            label,
            shown(fieldOf(fighter.sheet ?? {}, name), initial),
          ])}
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
      {body && (
        <figure class="wounds">
          <Body parts={body.parts} hits={hits} numbered />
          <figcaption>{describeHits({ parts: body.parts, hits })}.</figcaption>
        </figure>
      )}
    </Dialog>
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
