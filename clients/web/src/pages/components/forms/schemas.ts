/** Makes the fields for a sheet or for options, from the rule set's own JSON Schema. */
import type { Wire } from "../../../client";
import { phrase } from "../../wording";
import { choicesOf, type Field, integers, type Values } from "./fields";

interface Schema {
  type?: string;
  $ref?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export function fieldsOf(schema: object, current?: object | null): Field[] {
  return Object.entries((schema as Schema).properties ?? {}).map(([name, property]) => {
    const value = current && name in current ? (current as Values)[name] : property.default;
    const hint = property.description?.replace(/\bnull\b/, "blank");
    const label = (property.title ?? phrase(name)).replace(/\bGm\b/, "GM");
    return { name, label, hint, initial: written(value), ...control(property) };
  });
}

export const optionFields = (rules: Wire.RuleSetDescription, current?: object | null): Field[] =>
  fieldsOf(rules.options, current).map((field) => ({
    ...field,
    suitedTo: rules.display.suited_to?.[field.name],
  }));

function control(property: Schema): Partial<Field> {
  const kinds = (property.anyOf ?? [property]).filter((each) => each.type !== "null");
  const nullable = property.anyOf?.some((each) => each.type === "null");
  const [only] = kinds;
  if (!only || kinds.length > 1 || only.$ref || only.items?.$ref) {
    const read = (text: string) => (text ? loosely(text) : property.default);
    return { wide: true, required: property.default === undefined, read };
  }
  if (only.type === "boolean") return { kind: "switch" };
  if (only.enum) return { choices: choicesOf(only.enum) };
  if (only.type === "integer") {
    const read = (text: string) => (text ? Number(text) : null);
    return { kind: "integer", min: only.minimum, max: only.maximum, required: !nullable, read };
  }
  if (only.type !== "array") return { required: !nullable };
  const numbers = (text: string) => integers(text) ?? [];
  if (only.items?.type === "string") return { wide: true, read: (text) => parts(text, ",") };
  if (only.items?.type !== "array") return { wide: true, read: numbers };
  const read = (text: string) => parts(text, ";").map(numbers);
  return { wide: true, placeholder: "Such as 1, 2; 3, -1", read };
}

const parts = (text: string, between: string) =>
  text
    .split(between)
    .map((part) => part.trim())
    .filter(Boolean);

/** Reads a value of any shape: a whole number or JSON if it looks like one, or else text. */
const loosely = (text: string) => (/^(-?\d+$|[[{])/.test(text) ? JSON.parse(text) : text);

export const isRecord = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Writes a value as one line of text, which its field reads back. */
export function written(value: unknown): Field["initial"] {
  if (Array.isArray(value) && value.some(isRecord)) return JSON.stringify(value);
  if (Array.isArray(value)) return value.map(written).join(Array.isArray(value[0]) ? "; " : ", ");
  if (value === null || typeof value !== "object") return value as Field["initial"];
  const entries = Object.entries(value);
  if (!entries.every(([, piece]) => piece?.value !== undefined)) return JSON.stringify(value);
  return entries.map(([key, piece]) => `${key}: ${withFlags(piece)}`).join(", ");
}

/** Writes `{value: 3, rigid: true}` as "3 rigid". */
const withFlags = ({ value, ...flags }: Values) =>
  [value, ...Object.keys(flags).filter((flag) => flags[flag] === true)].join(" ");
