"""Describes the routes, frames, events and schemas that a running server publishes."""

import json
import re

KINDS = ("route", "socket", "schema", "openapi", "ruleset")


async def facts(site):
    async def published(path):
        return (await site.request("GET", path)).raise_for_status().json()

    openapi = await published("/openapi.json")
    return {
        *_of_routes(openapi["paths"]),
        *_of_schemas("openapi", openapi["components"]["schemas"]),
        *_of_schemas("schema", (await published("/v1/schema"))["$defs"]),
        *_of_rule_sets((await published("/v1/rulesets"))["rulesets"]),
        *[fact async for fact in _outside_openapi(site)],
    }


def _of_routes(paths):
    for path, methods in paths.items():
        for method, operation in methods.items():
            subject = f"route {method.upper()} {re.sub(r'{.*?}', '{}', path)}"
            yield subject
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "query":
                    yield f"{subject} ?{parameter['name']}"
                    if parameter.get("required"):
                        yield f"{subject} requires {parameter['name']}"
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    yield f"{subject} answers {status}"
                    yield from (f"{subject} gives {kind}" for kind in response.get("content", ()))


async def _outside_openapi(site):
    fight = await site.create()
    for name, path in {"/": "/", "/fights/{}": f"/fights/{fight.id}"}.items():
        yield f"route GET {name} answers {(await site.request('GET', path)).status_code}"
    for binary in (False, True):
        async with fight.socket("ana", binary) as socket:
            yield f"socket {socket.connection.subprotocol}"


def _of_schemas(kind, schemas):
    for name, schema in schemas.items():
        subject = f"{kind} {name}"
        yield subject
        for part in _parts(schema, schemas):
            if "$ref" in part:
                yield f"{subject} includes {_name(part)}"
        for part in _parts(schema):
            yield from _values(subject, part)
            for field, shape in part.get("properties", {}).items():
                yield f"{subject}.{field}"
                for alternative in _parts(shape, schemas):
                    yield from _values(f"{subject}.{field}", alternative)
            # Only what clients send refuses unknown keys, and only there is a new field a demand.
            if part.get("additionalProperties") is False:
                yield from (f"{subject} requires {field}" for field in part.get("required", ()))


def _parts(schema, schemas=None):
    """Yield a schema and all that it is made of, following references if given `schemas`."""
    yield schema
    if schemas and "$ref" in schema:
        yield from _parts(schemas[_name(schema)], schemas)
    for key in ("anyOf", "allOf", "oneOf"):
        for part in schema.get(key, ()):
            yield from _parts(part, schemas)


def _name(reference):
    return reference["$ref"].rpartition("/")[2]


def _values(subject, schema):
    values = [schema["const"]] if "const" in schema else schema.get("enum", ())
    yield from (f"{subject} allows {json.dumps(value)}" for value in values)
    if "type" in schema and not values:
        yield f"{subject} allows any {schema['type']}"


def _of_rule_sets(rule_sets):
    for rules in rule_sets:
        subject = f"ruleset {rules['id']}"
        for listing in ("actions", "conditions", "prompts"):
            yield from (f"{subject} {listing} {each['id']}" for each in rules[listing])
        for form in ("sheet", "options"):
            yield from (f"{subject} {form} {field}" for field in rules[form]["properties"])
