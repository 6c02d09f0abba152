import { type Fighter, useFight } from "../../context/fight";
import { phrase, words } from "../../wording";
import { Dialog } from "../Dialog";
import { fieldsOf } from "../forms/schemas";
import { Body, describeHits } from "./Body";

interface Props {
  fighter: Fighter;
  hits: number[];
  onClose(): void;
}

export function SheetDialog({ fighter, hits, onClose }: Props) {
  const { rules } = useFight();
  const given = fighter.sheet ? fieldsOf(rules.sheet, fighter.sheet) : [];
  const shown = (value: unknown) => (value === true ? "yes" : value === false ? "no" : `${value}`);
  const { body, derived: labels } = rules.display;
  const derived = Object.entries(fighter.derived ?? {});
  return (
    <Dialog title={fighter.name} onClose={onClose}>
      {!fighter.sheet && <p>This sheet is hidden from you. They look {words(fighter.shape)}.</p>}
      <Figures
        rows={given
          .filter(({ initial }) => initial !== null && initial !== "")
          .map(({ label, initial }) => [label, shown(initial)])}
      />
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
