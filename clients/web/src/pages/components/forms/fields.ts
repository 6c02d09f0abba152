/** Describes what a form asks for, and reads its answers back. */
import { phrase } from "../../wording";

export type Values = Record<string, unknown>;
export type Choice = [value: string, label: string];

export interface Field {
  name: string;
  label: string;
  kind?: "integer" | "switch" | "date" | "search" | "password";
  hint?: string;
  choices?: Choice[];
  initial?: string | number | boolean | null;
  placeholder?: string;
  required?: boolean;
  wide?: boolean;
  min?: number;
  max?: number;
  /** Names another field, a change to which calls for a change to this one. */
  suitedTo?: string;
  /** The value has these fields of its own, or is a list of `many`, which may be written `briefly`. */
  records?: { fields: Field[]; many: boolean; briefly?: boolean };
  /** Tells such a value in words, a line for each record. */
  summary?: string[];
  /** Turns the text into a value, or throws. It also gets the empty text. */
  read?(text: string): unknown;
}

/** The text in a control cannot be read. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export const choicesOf = (ids: readonly string[]) => ids.map((id): Choice => [id, phrase(id)]);

/** Reads these fields from the form, leaving out any that are empty. */
export function readFields(form: HTMLFormElement, fields: Field[], prefix = ""): Values {
  const data = new FormData(form);
  const read = fields.map((field) => {
    const given = data.get(prefix + field.name);
    return [field.name, valueOf(field, given === null ? null : String(given).trim(), prefix)];
  });
  return Object.fromEntries(read.filter(([, value]) => value !== undefined));
}

export function valueOf(field: Field, text: string | null, prefix = ""): unknown {
  if (field.kind === "switch") return text !== null;
  try {
    if (field.read) return field.read(text ?? "");
  } catch (error) {
    throw new FieldError(prefix + field.name, (error as Error).message);
  }
  if (!text) return undefined;
  return field.kind === "integer" ? Number(text) : text;
}

/** Reads whole numbers with anything between them, such as "3 5" or "[2, -1]". */
export function integers(text: string): number[] | undefined {
  const parts = text.replaceAll("−", "-").match(/[^\s,;()[\]]+/g);
  if (parts?.some((part) => !/^[+-]?\d+$/.test(part))) throw new Error("give whole numbers");
  return parts?.map(Number);
}

/** Keeps just what the user has changed, so that an edit cannot undo someone else's. */
export function changedValues(fields: Field[], values: Values): Values {
  const before = (field: Field) =>
    field.kind === "switch" ? !!field.initial : valueOf(field, String(field.initial ?? ""));
  const changed = fields.filter(
    (field) => JSON.stringify(before(field)) !== JSON.stringify(values[field.name]),
  );
  return Object.fromEntries(changed.map(({ name }) => [name, values[name]]));
}
