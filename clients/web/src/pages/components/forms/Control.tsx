import { createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import type { Field } from "./fields";
import type { FormProblem } from "./problems";

/** Holds what the user has entered, by the control's name. The other controls show `initial`. */
export type Entries = Record<string, string | boolean>;

interface FormState {
  entries: Entries;
  enter(name: string, value: string | boolean): void;
  problem?: FormProblem;
}

export const FormContext = createContext<FormState | undefined>(undefined);

interface Props {
  field: Field;
  prefix: string;
  siblings: Field[];
}

/** Draws one field with its label, its hint, and whatever is wrong with it. */
export function Control({ field, prefix, siblings }: Props) {
  const { label, kind, hint, choices, required, min, max, placeholder } = field;
  const [id, name] = [useId(), prefix + field.name];
  const form = useContext(FormContext);
  const [own, setOwn] = useState<string | boolean>();
  // A password is never put in storage, and a control outside a form has no draft.
  const drafted = kind === "password" ? undefined : form;
  const value = (drafted ? drafted.entries[name] : own) ?? field.initial;
  const enter = (next: string | boolean) => (drafted ? drafted.enter(name, next) : setOwn(next));

  const problem = form?.problem?.name === name ? form.problem.message : undefined;
  const warning = !problem && form && staleWarning({ field, prefix, siblings }, form.entries);
  const notes = (hint || problem || warning) && (
    <div id={`${id}-notes`} class="field-notes">
      {problem && (
        <small class="problem" role="alert">
          {problem}
        </small>
      )}
      {warning && (
        <small class="warning" role="status">
          {warning}
        </small>
      )}
      {hint && <small>{hint}</small>}
    </div>
  );
  const shared = {
    ...{ id, name, required },
    "aria-invalid": !!problem,
    "aria-describedby": notes ? `${id}-notes` : undefined,
  };
  if (kind === "switch") {
    return (
      <div class="field switch">
        <input
          type="checkbox"
          {...shared}
          checked={!!value}
          onChange={(event) => enter(event.currentTarget.checked)}
        />
        <label for={id}>{label}</label>
        {notes}
      </div>
    );
  }
  const text = String(value ?? "");
  return (
    <div class={field.wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      {choices ? (
        <select
          {...shared}
          value={(choices.find(([choice]) => choice === text) ?? choices[0])?.[0]}
          onInput={(event) => enter(event.currentTarget.value)}
        >
          {choices.map(([choice, said]) => (
            <option key={choice} value={choice}>
              {said}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...shared}
          {...{ min, max, placeholder }}
          // Preact types each kind of input apart, and these attributes suit them all.
          type={(kind === "integer" ? "number" : kind) as "text" | undefined}
          autocomplete="off"
          value={text}
          onInput={(event) => enter(event.currentTarget.value)}
        />
      )}
      {notes}
    </div>
  );
}

/** Warns when the field that this one is suited to has been changed, and this one has not. */
function staleWarning({ field, prefix, siblings }: Props, entries: Entries): string | undefined {
  const other = siblings.find(({ name }) => name === field.suitedTo);
  const changed = ({ name, initial }: Field) =>
    String(entries[prefix + name] ?? initial).trim() !== String(initial);
  if (!other || !changed(other) || changed(field)) return undefined;
  return `This still suits ${other.initial}. Change it to go with the new ${other.label.toLowerCase()}.`;
}
