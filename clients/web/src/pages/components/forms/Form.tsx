import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Problem } from "../Frame";
import { type Choice, type Field, readFields, type Values } from "./fields";

interface Props {
  fields?: Field[];
  submit: string;
  danger?: boolean;
  /** What it throws is shown under the form, which keeps what was typed. */
  onSubmit(values: Values, form: HTMLFormElement): unknown;
  children?: ComponentChildren;
}

export function Form({ fields = [], submit, danger, onSubmit, children }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  async function send(form: HTMLFormElement) {
    setBusy(true);
    setError(undefined);
    try {
      await onSubmit(readFields(form, fields), form);
    } catch (failure) {
      setError(failure);
    }
    setBusy(false);
  }
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) send(event.currentTarget);
      }}
    >
      {fields.length > 0 && <Fields fields={fields} />}
      {children}
      <Problem error={error} />
      <div>
        <button class={danger ? "danger" : "primary"} aria-disabled={busy}>
          {submit}
        </button>
      </div>
    </form>
  );
}

export function Fields({ fields, prefix = "" }: { fields: Field[]; prefix?: string }) {
  return (
    <div class="fields">
      {fields.map((field) => (
        <Control key={field.name} field={field} name={prefix + field.name} />
      ))}
    </div>
  );
}

/** Fields that are out of the way, and still part of their form. */
export function MoreFields(props: { title: string; fields: Field[]; prefix: string }) {
  return (
    <details class="fold" onInvalidCapture={(event) => (event.currentTarget.open = true)}>
      <summary>{props.title}</summary>
      <div class="fold-body">
        <Fields {...props} />
      </div>
    </details>
  );
}

function Control({ field, name }: { field: Field; name: string }) {
  const { label, kind, hint, choices, required, min, max, placeholder } = field;
  const id = useId();
  const [initial] = useState(field.initial);
  const shared = { id, name, required, "aria-describedby": hint && `${id}-hint` };
  const said = hint && <small id={`${id}-hint`}>{hint}</small>;
  if (kind === "switch") {
    return (
      <div class="field switch">
        <input type="checkbox" {...shared} defaultChecked={!!initial} />
        <label for={id}>{label}</label>
        {said}
      </div>
    );
  }
  return (
    <div class={field.wide ? "field wide" : "field"}>
      <label for={id}>{label}</label>
      {choices ? (
        <select {...shared}>
          {choices.map(([value, text]) => (
            <option key={value} value={value} selected={value === String(initial)}>
              {text}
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
          defaultValue={String(initial ?? "")}
        />
      )}
      {said}
    </div>
  );
}

interface PickerProps {
  label: string;
  value?: string;
  choices: Choice[];
  onPick(value: string): void;
}

/** A list that acts as soon as it changes. */
export function Picker({ label, value, choices, onPick }: PickerProps) {
  const id = useId();
  return (
    <div class="field wide">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
