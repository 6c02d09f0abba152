/** Draws a field whose value has fields of its own: rows of weapons, or the one shield. */
import { useContext, useState } from "preact/hooks";
import { Control, type Entries, FormContext } from "./Control";
import type { Field } from "./fields";
import { type Records, summarise } from "./records";

export function RecordsControl({ field, prefix }: { field: Field; prefix: string }) {
  const form = useContext(FormContext);
  const { fields = [], many, briefly } = field.records ?? {};
  const name = prefix + field.name;
  const text = String(form?.entries[name] ?? field.initial);
  const { rows, brief }: Records = JSON.parse(text);
  const [opened, setOpened] = useState<number>();
  const save = (changes: Partial<Records>) =>
    form?.enter(name, JSON.stringify({ rows, brief, ...changes }));
  const noun = field.label.toLowerCase().replace(/s$/, "");

  /** Its controls are named by the paths that the server's refusals give. */
  function controls(row: Entries, index: number) {
    const start = many ? `${name}[${index}].` : `${name}.`;
    const entries = Object.fromEntries(Object.entries(row).map(([k, v]) => [start + k, v]));
    const enter = (control: string, entry: Entries[string]) =>
      save({ rows: rows.with(index, { ...row, [control.slice(start.length)]: entry }) });
    return (
      <FormContext.Provider value={{ entries, enter, problem: form?.problem }}>
        <div class="fields">
          {fields.map((each) => (
            <Control key={each.name} field={each} prefix={start} siblings={fields} />
          ))}
        </div>
      </FormContext.Provider>
    );
  }

  return (
    <fieldset class="entrant records">
      <legend>{field.label}</legend>
      <input type="hidden" name={name} value={text} />
      {!many && controls(rows[0] ?? {}, 0)}
      {!many && <small>{field.hint}. Leave it blank for none.</small>}
      {many &&
        rows.map((row, index) => (
          <details
            key={`${index} of ${rows.length}`}
            class="record"
            open={index === opened}
            onInvalidCapture={(event) => (event.currentTarget.open = true)}
          >
            <summary>{summarise(fields, row) || `A new ${noun}`}</summary>
            {controls(row, index)}
            <button
              type="button"
              onClick={() => {
                setOpened(undefined);
                save({ rows: rows.toSpliced(index, 1) });
              }}
            >
              Remove this {noun}
            </button>
          </details>
        ))}
      {many && (
        <>
          <div>
            <button
              type="button"
              onClick={() => {
                setOpened(rows.length);
                save({ rows: [...rows, {}] });
              }}
            >
              + Add {/^[aeiou]/.test(noun) ? "an" : "a"} {noun}
            </button>
          </div>
          {!briefly && field.hint && <small>{field.hint}</small>}
          {briefly && (
            <FormContext.Provider
              value={{
                entries: { [name]: brief },
                enter: (_, entry) => save({ brief: `${entry}` }),
                problem: form?.problem,
              }}
            >
              <Control
                field={{ name: field.name, label: `${field.label}, briefly`, hint: field.hint }}
                {...{ prefix, siblings: [] }}
              />
            </FormContext.Provider>
          )}
        </>
      )}
    </fieldset>
  );
}
