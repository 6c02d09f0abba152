import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useLayoutEffect, useState } from "preact/hooks";
import { commandId } from "../../../client";
import { useDraft } from "../../context/drafts";
import { useAction } from "../actions";
import { Problem } from "../Frame";
import { Control, type Entries, FormContext } from "./Control";
import { type Choice, type Field, readFields, type Values } from "./fields";
import { type FormProblem, locate } from "./problems";
import { RecordsControl } from "./RecordsControl";

/** Tells whether the command with some id has taken effect. A fight's page provides it. */
export const TookEffectContext = createContext<(id: string) => boolean>(() => false);

interface Props {
  fields?: Field[];
  /** The button's text. One that depends on what has been entered needs a `draft`. */
  submit: string | ((entries: Entries) => string);
  /** Names the draft, where the button's text would not tell this form from another. */
  draft?: string;
  danger?: boolean;
  /**
   * What it throws is shown beside the field at fault, and the form keeps what was typed. The `id`
   * is for the command: it stays the same until the form is changed or answered, even on a reload.
   */
  onSubmit(values: Values, form: HTMLFormElement, id: string): unknown;
  children?: ComponentChildren;
}

interface Draft {
  entries: Entries;
  /** The id under which these entries were sent, while the answer is unknown. */
  sent?: string;
}

/** Draws a form that acts once, and keeps what has been typed until it has been accepted. */
export function Form({ fields = [], submit, draft, danger, onSubmit, children }: Props) {
  const [{ entries, sent }, setDraft] = useDraft<Draft>(draft ?? `${submit}`, { entries: {} });
  const [problem, setProblem] = useState<FormProblem>();
  const { run, rearm, attributes } = useAction();

  // What was typed while the answer was on its way is the start of the next draft.
  const clear = (id?: string) => setDraft((now) => (now.sent === id ? undefined : now));
  const tookEffect = useContext(TookEffectContext);
  useLayoutEffect(() => {
    if (sent && tookEffect(sent)) clear(sent);
  });

  async function send(form: HTMLFormElement) {
    const id = sent ?? commandId();
    setDraft((now) => ({ ...now, sent: id }));
    setProblem(undefined);
    try {
      await onSubmit(readFields(form, fields), form, id);
      clear(id);
    } catch (error) {
      setDraft((now) => ({ entries: now.entries }));
      setProblem(locate(error, form));
    }
  }
  function enter(name: string, value: Entries[string]) {
    setDraft((now) => ({ entries: { ...now.entries, [name]: value } }));
    if (name === problem?.name) setProblem(undefined);
    rearm();
  }
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(() => send(form));
      }}
    >
      <FormContext.Provider value={{ entries, enter, problem }}>
        {fields.length > 0 && <Fields fields={fields} />}
        {children}
      </FormContext.Provider>
      {!problem?.name && <Problem error={problem?.message} />}
      <div>
        <button class={danger ? "danger" : "primary"} {...attributes}>
          {typeof submit === "string" ? submit : submit(entries)}
        </button>
      </div>
    </form>
  );
}

export function Fields({ fields, prefix = "" }: { fields: Field[]; prefix?: string }) {
  return (
    <div class="fields">
      {fields.map((field) =>
        field.records ? (
          <RecordsControl key={field.name} {...{ field, prefix }} />
        ) : (
          <Control key={field.name} {...{ field, prefix }} siblings={fields} />
        ),
      )}
    </div>
  );
}

/** Folds some fields out of the way, while they stay part of their form. Children lay them out. */
export function MoreFields(props: {
  title: string;
  fields: Field[];
  prefix: string;
  children?: ComponentChildren;
}) {
  const { entries = {} } = useContext(FormContext) ?? {};
  const [begun] = useState(() => props.fields.some(({ name }) => props.prefix + name in entries));
  return (
    <details
      class="fold"
      open={begun}
      onInvalidCapture={(event) => (event.currentTarget.open = true)}
    >
      <summary>{props.title}</summary>
      <div class="fold-body stack">{props.children ?? <Fields {...props} />}</div>
    </details>
  );
}

interface PickerProps {
  label: string;
  value?: string;
  choices: Choice[];
  onPick(value: string): void;
}

/** Draws a list that acts as soon as it changes. */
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
