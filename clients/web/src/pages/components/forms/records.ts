/** Reads and writes a field whose value has fields of its own, as weapons and shields have. */
import type { Entries } from "./Control";
import { type Field, valueOf, type Values } from "./fields";

/** What has been entered. The form keeps it as one JSON text, under the field's name. */
export interface Records {
  rows: Entries[];
  /** More of them, written briefly. */
  brief: string;
}

const isRecord = (value: unknown): value is Values => typeof value === "object" && !!value;

const NAMING = ["name", "label"];

/** Reads a field of a record. The name `effect.rounds` means `rounds` within its `effect`. */
const figureOf = (record: Values, name: string) =>
  name.split(".").reduce<unknown>((part, key) => (isRecord(part) ? part[key] : undefined), record);

function nested(figures: [name: string, figure: unknown][]): Values {
  const record: Values = {};
  for (const [name, figure] of figures) {
    const [outer = "", inner] = name.split(".");
    record[outer] = inner ? { ...(record[outer] as Values), [inner]: figure } : figure;
  }
  return record;
}

const said = ({ label, kind }: Field, entry: Entries[string]) =>
  kind === "switch" ? label.toLowerCase() : `${label.toLowerCase()} ${entry}`;

/** Sums up a row in a line, such as "Spear: damage 1d8, reach 2". */
export function summarise(fields: Field[], row: Entries): string {
  const figures = fields.flatMap((field) => {
    const entry = row[field.name];
    return entry && !NAMING.includes(field.name) ? said(field, entry) : [];
  });
  return [row.name || row.label, figures.join(", ")].filter(Boolean).join(": ");
}

/** Makes the field for a list of records, or for one that may be left blank. */
export function recordsField(
  fields: Field[],
  many: boolean,
  value: unknown,
  briefly = false,
): Partial<Field> {
  const given = [value ?? []].flat();
  // What is left at its default stays blank, so that the server picks what suits the fighter.
  const rows = given.filter(isRecord).map((record): Entries => {
    const set = fields.filter(({ name, placeholder }) => {
      const figure = figureOf(record, name) ?? false;
      return figure !== false && `${figure}` !== placeholder;
    });
    const entry = (figure: unknown) => figure === true || [figure].flat().join(", ");
    return Object.fromEntries(set.map(({ name }) => [name, entry(figureOf(record, name))]));
  });
  const brief = given.filter((each) => !isRecord(each)).join("; ");
  const initial = JSON.stringify({ rows: many || rows.length ? rows : [{}], brief });

  function readRow(row: Entries): Values {
    const text = (entry: Entries[string]) => (entry === true ? "on" : `${entry}`.trim());
    const entered = fields.filter(({ name }) => row[name] && text(row[name]));
    return nested(
      entered.map((field) => [field.name, valueOf(field, text(row[field.name] ?? ""))]),
    );
  }
  function read(text: string): unknown {
    if (text === initial) return value;
    const now: Records = JSON.parse(text);
    const records = now.rows.map(readRow);
    if (many) return now.brief.trim() ? [...records, now.brief] : records;
    return Object.keys(records[0] ?? {}).length ? records[0] : null;
  }
  const summary = [...rows.map((row) => summarise(fields, row)), brief].filter(Boolean);
  return { records: { fields, many, briefly }, initial, summary, read };
}
