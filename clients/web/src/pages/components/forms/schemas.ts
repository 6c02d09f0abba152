/** Makes the fields for a sheet or for options, from the rule set's own JSON Schema. */
import type { Wire } from "../../../client";
import { phrase } from "../../wording";
import { choicesOf, type Field, integers, type Values } from "./fields";
import { recordsField } from "./records";

interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}

export function fieldsOf(schema: object, current?: object | null): Field[] {
  const { properties = {}, $defs = {} } = schema as Schema;
  return Object.entries(properties).map(([name, property]) => {
    const given = (current as Values | undefined)?.[name];
    const value = given === undefined ? property.default : given;
    const special = name === "holding" ? holding(given, current) : records(property, value, $defs);
    return { ...named(name, property), initial: written(value), ...(special ?? control(property)) };
  });
}

const named = (name: string, { title, description }: Schema): Field => ({
  name,
  label: (title ?? phrase(name)).replace(/\bGm\b/, "GM"),
  hint: description?.replace(/\bnull\b/, "blank"),
});

const kindsOf = (schema?: Schema) =>
  (schema?.anyOf ?? [schema ?? {}]).filter((each) => each.type !== "null");

/** Recognises a record that may be null, and a list of records that may also be written briefly. */
function records(property: Schema, value: unknown, defined: Record<string, Schema>) {
  const kinds = kindsOf(property);
  const items = kindsOf(kinds.find(({ type }) => type === "array")?.items);
  const listed = items[0]?.$ref;
  const definition = (ref?: string) => defined[ref?.split("/").at(-1) ?? ""] ?? {};
  const target = listed ?? (kinds.length === 1 ? kinds[0]?.$ref : undefined);
  const { properties, required = [] } = definition(target);
  if (!properties) return undefined;
  // A record within a record shows its fields beside the others.
  const flat = Object.entries(properties).flatMap(([name, part]): [string, Schema][] => {
    const inner = Object.entries(definition(part.$ref).properties ?? {});
    return inner.length ? inner.map(([key, each]) => [`${name}.${key}`, each]) : [[name, part]];
  });
  const fields = flat.map(([name, part]): Field => {
    const [only, ...others] = kindsOf(part);
    const usual = part.default === null ? undefined : part.default?.toString();
    const choices = only?.enum && choicesOf(only.enum);
    return {
      ...named(name, part),
      ...(others.length || choices ? {} : control(part)),
      choices: usual ? choices : choices && [["", "None"], ...choices],
      initial: choices && usual,
      placeholder: usual,
      required: !!listed && required.includes(name),
    };
  });
  fields.sort((a, b) => Number(b.required) - Number(a.required));
  return recordsField(fields, !!listed, value, kinds.length > 1 || items.length > 1);
}

const EMPTY_HANDS = "nothing";

/** Makes the `holding` field. Left blank it is not sent, and the first weapon is in hand. */
function holding(given: unknown, sheet?: object | null): Partial<Field> {
  const armed = [(sheet as Values | undefined)?.weapons ?? []].flat().length > 0;
  const initial = written(given ?? []) || (given && armed ? EMPTY_HANDS : "");
  function read(text: string) {
    if (text === initial) return given ?? undefined;
    return text.toLowerCase() === EMPTY_HANDS ? [] : parts(text, ",");
  }
  return {
    initial,
    read,
    wide: true,
    placeholder: `Names with commas between, or: ${EMPTY_HANDS}`,
  };
}

/** Lists the options' fields, apart from `terrain`, which the map editor makes. */
export const optionFields = (rules: Wire.RuleSetDescription, current?: object | null): Field[] =>
  fieldsOf(rules.options, current)
    .filter(({ name }) => name !== "terrain")
    .map((field) => ({
      ...field,
      suitedTo: rules.display.suited_to?.[field.name],
    }));

function control(property: Schema): Partial<Field> {
  const kinds = kindsOf(property);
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

export const parts = (text: string, between: string) =>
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
  const entries = Object.entries(value).map(([key, piece]) => [
    key,
    typeof piece === "number" ? { value: piece } : piece,
  ]);
  if (!entries.every(([, piece]) => piece?.value !== undefined)) return JSON.stringify(value);
  return entries.map(([key, piece]) => `${key}: ${withFlags(piece)}`).join(", ");
}

/** Writes `{value: 3, rigid: true}` as "3 rigid". */
const withFlags = ({ value, ...flags }: Values) =>
  [value, ...Object.keys(flags).filter((flag) => flags[flag] === true)].join(" ");
