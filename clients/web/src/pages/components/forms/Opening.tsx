/** Asks how a new fight opens: which sides are surprised, and what effects are there or ready. */
import { useContext } from "preact/hooks";
import type { Wire } from "../../../client";
import { type Entries, FormContext } from "./Control";
import { effectFields } from "./effects";
import { type Field, readFields } from "./fields";
import { Fields, MoreFields } from "./Form";
import { recordsField } from "./records";
import { optionFields, parts } from "./schemas";

/** Recognises the surprise option, which counts only as the fight starts. */
export const isSurprise = ({ name }: Field) => name === "surprised";

function effectsField(rules: Wire.RuleSetDescription, given: Wire.EncounterEffect[]): Field {
  const fields: Field[] = [
    ...effectFields(rules),
    {
      name: "fighters",
      label: "Fighters",
      hint: "Who it is on: names or sides, with commas between. Blank is the whole scene",
      wide: true,
      read: (text) => parts(text, ","),
    },
    {
      name: "prepared",
      label: "Only keep it ready",
      kind: "switch",
      hint: "It waits in the GM's panel until it is applied",
    },
  ];
  return { name: "effects", label: "Effects", ...recordsField(fields, true, given) };
}

export function opening(
  rules: Wire.RuleSetDescription,
  given: Pick<Wire.Encounter, "options" | "effects">,
  pieces: (entries: Entries) => { side: string }[],
) {
  const option = optionFields(rules, given.options).find(isSurprise);
  const surprised = option && { ...option, name: "options.surprised", label: "Surprised sides" };
  const effects = rules.takes_effects ? [effectsField(rules, given.effects ?? [])] : [];
  const fields = [...(surprised ? [surprised] : []), ...effects];
  return {
    fold: fields.length > 0 && (
      <MoreFields title="Ambush and effects" fields={fields} prefix="">
        {surprised && <Fields fields={[surprised]} />}
        {surprised && <Sides field={surprised} pieces={pieces} />}
        <Fields fields={effects} />
      </MoreFields>
    ),
    options: (form: HTMLFormElement) => readFields(form, option ? [option] : [], "options."),
    effects: (form: HTMLFormElement) =>
      readFields(form, effects).effects as Wire.EncounterEffect[] | undefined,
  };
}

/** Offers each side that the form has now, to put into the field or take out of it. */
function Sides({ field, pieces }: { field: Field; pieces: Parameters<typeof opening>[2] }) {
  const form = useContext(FormContext);
  const named = parts(`${form?.entries[field.name] ?? field.initial ?? ""}`, ",");
  const sides = new Set(pieces(form?.entries ?? {}).map(({ side }) => side.trim()));
  return (
    <div class="chips picks" role="group" aria-label="Sides to surprise">
      {[...sides].map((side) => {
        const others = named.filter((each) => each.toLowerCase() !== side.toLowerCase());
        const pressed = others.length < named.length;
        return (
          <button
            key={side}
            type="button"
            class="chip"
            aria-pressed={pressed}
            onClick={() =>
              form?.enter(field.name, (pressed ? others : [...named, side]).join(", "))
            }
          >
            {side}
          </button>
        );
      })}
    </div>
  );
}
