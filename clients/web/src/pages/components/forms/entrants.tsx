/** Lists fighters within a form: for a new fight, for latecomers and for a party's next foes. */
import { useContext } from "preact/hooks";
import type { Wire } from "../../../client";
import { useDraft } from "../../context/drafts";
import type { Hex } from "../../context/fight";
import { capital } from "../../wording";
import type { Piece } from "../map/tools";
import { type Entries, FormContext } from "./Control";
import { type Choice, type Field, readFields } from "./fields";
import { Fields, MoreFields } from "./Form";
import { moraleFields, moraleFrom } from "./morale";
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

const fighterBasics = (entrant: Wire.Entrant): Field[] => [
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
  {
    name: "reserve",
    label: "In reserve",
    kind: "switch",
    initial: entrant.reserve,
    hint: "Unseen by the players until you send them in",
  },
];

/** A character is on the party's side unless given another, and is never in reserve. */
const characterBasics = (entrant: Wire.Entrant): Field[] =>
  fighterBasics(entrant)
    .filter(({ name }) => name !== "reserve")
    .map((field) => (field.name === "side" ? { ...field, placeholder: "party" } : field));

interface Row {
  /** Starts the names of the row's controls. A key is never used twice, so drafts cannot mix. */
  key: number;
  entrant: Wire.Entrant;
  /** The file that it was read from. */
  source?: string;
}

export function useEntrants(
  rules: Wire.RuleSetDescription,
  given: Wire.Entrant[],
  noun: "fighter" | "character" = "fighter",
) {
  const basics = (entrant: Wire.Entrant) =>
    noun === "fighter" ? fighterBasics(entrant) : characterBasics(entrant);
  const [{ rows }, setList] = useDraft<{ rows: Row[]; nextKey: number }>("fighters", {
    rows: given.map((entrant, key) => ({ key, entrant })),
    nextKey: given.length,
  });
  const sheet = (entrant: Wire.Entrant) => [
    ...fieldsOf(rules.sheet, entrant.sheet),
    { ...HIDDEN, initial: entrant.hidden },
  ];
  const morale = (entrant: Wire.Entrant) =>
    rules.takes_effects ? moraleFields(entrant.morale) : [];
  const change = (kept: Row[], added: Wire.Entrant[] = [], source?: string) =>
    setList(({ nextKey }) => ({
      rows: [...kept, ...added.map((entrant, nth) => ({ key: nextKey + nth, entrant, source }))],
      nextKey: nextKey + added.length,
    }));

  /** Makes an empty row with the side and the controller that the last row shows now. */
  function following(form: HTMLFormElement | null): Wire.Entrant {
    const last = rows.at(-1);
    if (!last || !form) return { side: given.at(-1)?.side, control: given.at(-1)?.control };
    const { side, control } = readFields(
      form,
      basics(last.entrant),
      `${last.key}.`,
    ) as Wire.Entrant;
    return { side, control };
  }

  /** Empties the list once its fighters have been sent, ready for more of the same side. */
  const restart = (form: HTMLFormElement) => change([], [following(form)]);

  /** Adds a file's fighters. They replace empty rows, and those of an earlier reading of it. */
  function merge(form: HTMLFormElement, added: Wire.Entrant[], source: string) {
    const named = ({ key }: Row) => !!new FormData(form).get(`${key}.name`);
    const kept = rows.filter((row) => row.source !== source && named(row));
    const others = kept.map(({ entrant }) => entrant);
    change(
      kept,
      added.map((entrant) => withoutClashes(entrant, others)),
      source,
    );
  }

  /** Reads the rows. What the form does not ask, such as a roster's placings, is kept. */
  const read = (form: HTMLFormElement, places: Record<string, Hex | null> = {}): Wire.Entrant[] =>
    rows.map(({ key, entrant }) => {
      const { hidden, ...figures } = readFields(form, sheet(entrant), `${key}.sheet.`);
      const basic = readFields(form, basics(entrant), `${key}.`);
      const kept = basic.control === (entrant.control ?? "player");
      const runner = kept ? {} : { seat: null, policy: null };
      const moved = key in places ? { at: places[key], facing: null } : {};
      const nerve = basic.control === "bot" ? readFields(form, morale(entrant), `${key}.`) : {};
      const rest = {
        morale: moraleFrom(nerve),
        ...runner,
        ...moved,
        hidden: !!hidden,
        sheet: figures,
      };
      return { ...entrant, side: null, reserve: false, ...basic, ...rest };
    });

  /** Gives the rows as pieces for the map. Of several alike, the others gather round the first. */
  const pieces = (entries: Entries): Piece[] =>
    rows.map(({ key, entrant }, place) => {
      const now = (name: "name" | "side") => `${entries[`${key}.${name}`] ?? entrant[name] ?? ""}`;
      const name = now("name").trim() || entrant.id || `Fighter ${place + 1}`;
      return { key: `${key}`, name, side: now("side") || name, at: entrant.at };
    });

  const list = (
    <div class="stack">
      {rows.map(({ key, entrant }, place) => (
        <fieldset
          class="entrant"
          key={key}
          data-path={`${noun}s[${place}]`}
          data-prefix={`${key}.`}
        >
          <legend>
            {capital(noun)} {place + 1}
          </legend>
          <button
            type="button"
            class="quiet remove"
            aria-label={`Remove ${noun} ${place + 1}`}
            onClick={() => change(rows.filter((row) => row.key !== key))}
          >
            ✕
          </button>
          <Fields fields={basics(entrant)} prefix={`${key}.`} />
          <ForBots entrant={entrant} fields={morale(entrant)} prefix={`${key}.`} />
          <MoreFields title="Sheet" fields={sheet(entrant)} prefix={`${key}.sheet.`} />
        </fieldset>
      ))}
      <div>
        <button
          type="button"
          onClick={(event) => change(rows, [following(event.currentTarget.form)])}
        >
          + Add a {noun}
        </button>
      </div>
    </div>
  );
  return { list, read, pieces, restart, merge };
}

/** Shows a row's morale while a bot runs it. */
function ForBots({ entrant, ...fold }: { entrant: Wire.Entrant; fields: Field[]; prefix: string }) {
  const control = useContext(FormContext)?.entries[`${fold.prefix}control`] ?? entrant.control;
  return control === "bot" && fold.fields.length > 0 && <MoreFields title="Morale" {...fold} />;
}

/** Drops an id or a hex that two files both use, so that the server picks a new one. */
function withoutClashes(entrant: Wire.Entrant, others: Wire.Entrant[]): Wire.Entrant {
  const { id, name, at } = entrant;
  return {
    ...entrant,
    name: name ?? id,
    id: others.some((other) => other.id === id) ? undefined : id,
    at: others.some((other) => `${other.at}` === `${at}`) ? undefined : at,
  };
}
