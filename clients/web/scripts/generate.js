// Writes src/client/schema.ts from the server's own schemas. With --check, fails if it has drifted.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const target = here("../src/client/schema.ts");
const python =
  process.env.PYTHON ??
  ["bin/python", "Scripts/python.exe"].map((p) => here(`../../../.venv/${p}`)).find(existsSync) ??
  "python3";
const PRINT_SCHEMAS = `
import json
from haymaker.log.checkers.dice import event_kinds
from haymaker_server.api.app import make_api
kinds = dict(sorted(event_kinds().items()))
print(json.dumps([make_api().openapi()["components"]["schemas"], kinds]))`;

/** The compiler reads draft 4, and would make a named type of every field that has a title. */
function simplified(schema) {
  if (typeof schema !== "object") return schema;
  const { properties, prefixItems, items, additionalProperties, $ref } = schema;
  if ($ref) return { $ref: $ref.replace("components/schemas", "definitions") };
  const { anyOf, ...others } = schema;
  // The compiler would drop whatever stands beside a union.
  if (anyOf && (others.allOf || properties)) {
    const parts = others.allOf ? [...others.allOf, { anyOf }] : [{ anyOf }, others];
    return simplified({ allOf: parts });
  }
  const kept = ["type", "enum", "const", "required", "description"].filter((key) => key in schema);
  const plain = Object.fromEntries(kept.map((key) => [key, schema[key]]));
  for (const key of ["anyOf", "allOf", "oneOf"]) {
    if (schema[key]) plain[key] = schema[key].map(simplified);
  }
  if (properties) plain.properties = eachSimplified(properties);
  else if (schema.type === "object") {
    plain.additionalProperties = simplified(additionalProperties ?? true);
  }
  if (prefixItems) {
    const { length } = prefixItems;
    return { ...plain, items: prefixItems.map(simplified), minItems: length, maxItems: length };
  }
  return items ? { ...plain, items: simplified(items) } : plain;
}

function eachSimplified(schemas) {
  return Object.fromEntries(Object.entries(schemas).map(([name, s]) => [name, simplified(s)]));
}

const printed = execFileSync(python, ["-c", PRINT_SCHEMAS], { maxBuffer: 2 ** 26 });
const [schemas, kinds] = JSON.parse(printed);
const tableEvents = Object.keys(kinds).filter((type) => kinds[type] === "table");
const definitions = eachSimplified(schemas);
const properties = Object.fromEntries(
  Object.keys(definitions).map((name) => [name, { $ref: `#/definitions/${name}` }]),
);
const types = await compile({ type: "object", properties, definitions }, "Schemas", {
  additionalProperties: false,
  bannerComment: "// Generated from the server's schemas by `npm run generate`. Do not edit.",
  style: { printWidth: 100 },
});
const source = `${types}
/** The events that stand whatever is rewound. */
export const TABLE_EVENTS: Event["type"][] = ${JSON.stringify(tableEvents, null, 2)};

/** Every event type that this release knows. A ruling, like an answer, may call for dice. */
export const EVENT_KINDS: Record<string, "table" | "play" | "ruling"> = ${JSON.stringify(kinds, null, 2)};
`;

if (!process.argv.includes("--check")) writeFileSync(target, source);
else if (readFileSync(target, "utf8").replaceAll("\r\n", "\n") !== source) {
  console.error("The server's schemas have changed. Run `npm run generate` in clients/web.");
  process.exitCode = 1;
}
