/** Shows an encounter as a form, whose sheets and options come from the rule set's schemas. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Wire } from "../../client";
import { Confirm } from "../components/Confirm";
import { useEntrants } from "../components/forms/entrants";
import { type Field, readFields } from "../components/forms/fields";
import { Form, MoreFields } from "../components/forms/Form";
import { isSurprise, opening } from "../components/forms/Opening";
import { optionFields } from "../components/forms/schemas";
import { useMapEdits } from "../components/map/edits";
import { hasMaps, isSize, MapFields, withMap } from "../components/map/MapFields";
import type { MapOptions } from "../components/map/cells";
import { useDraft } from "../context/drafts";
import { counted } from "../wording";

/** An encounter as the server has read it from a file. */
export interface Roster {
  file: string;
  encounter: Wire.Encounter;
  warnings: string[];
}

interface Props {
  rules: Wire.RuleSetDescription;
  base: Wire.Encounter;
  /** A file that has just been read, and is to be added to what the form holds. */
  roster?: Roster;
  onMerged(): void;
  onDiscard(): void;
  create(encounter: Wire.Encounter): Promise<void>;
}

export function Builder({ rules, base, roster, onMerged, onDiscard, create }: Props) {
  const [files, setFiles] = useDraft<Roster[]>("files", []);
  // Where two files disagree on the title or an option, the earlier one stands.
  const layers = [...files.map(({ encounter }) => encounter).reverse(), base];
  const encounter: Wire.Encounter = Object.assign({}, ...layers.map(withoutNulls));
  const given: MapOptions = Object.assign({}, ...layers.map((each) => each.options));
  const options = optionFields(rules, given).filter((field) => !isSurprise(field));
  const size = hasMaps(rules) ? options.find(isSize) : undefined;
  const edits = useMapEdits(given.terrain);
  const entrants = useEntrants(rules, base.fighters ?? []);
  const effects = layers.flatMap((each) => each.effects ?? []);
  const start = opening(rules, { options: { ...given }, effects }, entrants.pieces);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const form = box.current?.querySelector("form");
    if (!roster || !form) return;
    entrants.merge(form, roster.encounter.fighters ?? [], roster.file);
    setFiles([...files.filter(({ file }) => file !== roster.file), roster]);
    onMerged();
  });
  const basics: Field[] = [
    { name: "title", label: "Title", initial: encounter.title, wide: true },
    {
      name: "lobby",
      label: "Open a lobby first",
      kind: "switch",
      initial: encounter.start === false,
      hint: "Players join from one link and fill in their own sheets",
    },
  ];
  return (
    <div ref={box} class="stack">
      {files.map((each) => (
        <FileNote key={each.file} {...each} />
      ))}
      <Form
        fields={basics}
        submit="Create the fight"
        onSubmit={({ title, lobby }, form) =>
          create({
            ...encounter,
            title: title as string | undefined,
            start: !lobby,
            options: withMap(
              { ...readFields(form, options, "options."), ...start.options(form) },
              size && edits,
            ),
            effects: start.effects(form),
            fighters: entrants.read(form, edits.places),
          })
        }
      >
        {entrants.list}
        {size && <MapFields {...{ edits, size }} options={given} pieces={entrants.pieces} />}
        {start.fold}
        <MoreFields
          title="Options: timer, real dice, house rules"
          fields={options.filter((field) => field !== size)}
          prefix="options."
        />
      </Form>
      <Confirm
        label="Discard this form"
        warning="What it holds is lost."
        onConfirm={async () => onDiscard()}
      />
    </div>
  );
}

const withoutNulls = (fields: object) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

function FileNote({ file, encounter: { fighters = [] }, warnings }: Roster) {
  const count = fighters.reduce((sum, each) => sum + (each.count ?? 1), 0);
  return (
    <div class={warnings.length ? "note warn" : "note"} role="status">
      <p>
        Added {counted(count, "fighter")} from <bdi>{file}</bdi>. {warnings.join(" ")}
      </p>
    </div>
  );
}
