/** A list of fighters within a form: for a new fight, for latecomers and for a party's next foes. */
import { useState } from "preact/hooks";
import type { Wire } from "../../../client";
import { type Choice, type Field, readFields } from "./fields";
import { Fields, MoreFields } from "./Form";
import { fieldsOf } from "./schemas";

export const CONTROLLERS: Choice[] = [
  ["player", "A player"],
  ["gm", "The GM"],
  ["bot", "A bot"],
];

export const HIDDEN: Field = {
  name: "hidden",
  label: "Hidden sheet",
  kind: "switch",
  hint: "Only the GM and its owner see the numbers",
};

const basics = (entrant: Wire.Entrant): Field[] => [
  { name: "name", label: "Name", required: true, initial: entrant.name ?? entrant.id },
  { name: "side", label: "Side", initial: entrant.side },
  { name: "control", label: "Run by", choices: CONTROLLERS, initial: entrant.control },
  {
    name: "count",
    label: "How many",
    kind: "integer",
    min: 1,
    max: 1000,
    initial: entrant.count ?? 1,
    read: (text) => (Number(text) > 1 ? Number(text) : null),
  },
];

export function useEntrants(rules: Wire.RuleSetDescription, given: Wire.Entrant[]) {
  const [rows, setRows] = useState(() => given.map((entrant, key) => ({ key, entrant })));
  const sheet = (entrant: Wire.Entrant) => [
    ...fieldsOf(rules.sheet, entrant.sheet),
    { ...HIDDEN, initial: entrant.hidden },
  ];

  function add() {
    const last = rows.at(-1);
    const { side, control } = last?.entrant ?? given.at(-1) ?? {};
    setRows([...rows, { key: (last?.key ?? 0) + 1, entrant: { side, control } }]);
  }

  /** What the form does not ask, such as a roster's placings, is kept. */
  const read = (form: HTMLFormElement): Wire.Entrant[] =>
    rows.map(({ key, entrant }) => {
      const { hidden, ...figures } = readFields(form, sheet(entrant), `${key}.sheet.`);
      const basic = readFields(form, basics(entrant), `${key}.`);
      const kept = basic.control === (entrant.control ?? "player");
      const runner = kept ? {} : { seat: null, policy: null };
      return { ...entrant, side: null, ...basic, ...runner, hidden: !!hidden, sheet: figures };
    });

  const list = (
    <div class="stack">
      {rows.map(({ key, entrant }, place) => (
        <fieldset class="entrant" key={key}>
          <legend>Fighter {place + 1}</legend>
          <button
            type="button"
            class="quiet remove"
            aria-label={`Remove fighter ${place + 1}`}
            onClick={() => setRows(rows.filter((row) => row.key !== key))}
          >
            ✕
          </button>
          <Fields fields={basics(entrant)} prefix={`${key}.`} />
          <MoreFields title="Sheet" fields={sheet(entrant)} prefix={`${key}.sheet.`} />
        </fieldset>
      ))}
      <div>
        <button type="button" onClick={add}>
          + Add a fighter
        </button>
      </div>
    </div>
  );
  return { list, read };
}
