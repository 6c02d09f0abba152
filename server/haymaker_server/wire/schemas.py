"""JSON Schemas for every frame, command, event and state, made from the types themselves."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from pydantic import BaseModel

from haymaker import rules
from haymaker.kernel.events import KERNEL_EVENTS
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.table import Table
from haymaker.kernel.views import TABLE_KEYS
from haymaker.referee.commands import COMMANDS, SeatCommand
from haymaker_server.wire import frames

Schema = dict[str, Any]

SERVER_FRAMES = (
    frames.Welcome, frames.Backlog, frames.Update, frames.Done, frames.Refused, frames.Heartbeat,
    frames.Presence, frames.Pulse,
)  # fmt: skip

_UNIONS = ("State", "Event", "Command")

_HEX: Schema = {"type": "string", "pattern": "^([0-9a-f]{2})*$"}
_TEXT: Schema = {"type": "string"}
_INTEGER: Schema = {"type": "integer"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def name_of(shape: type) -> str:
    return shape.__name__ + ("Command" if issubclass(shape, SeatCommand) else "")


def definitions(more: Iterable[type] = ()) -> tuple[Schema, dict[type, Schema]]:
    """Return every named schema, and a reference for each of the extra types."""
    shapes = [Table, *SERVER_FRAMES, *KERNEL_EVENTS, frames.Hello, *COMMANDS.values(), *more]
    models = [shape for shape in shapes if issubclass(shape, BaseModel)]
    structs = [shape for shape in shapes if shape not in models]
    found, defined = msgspec.json.schema_components(structs)
    refs: dict[type, Schema] = dict(zip(structs, found, strict=True))
    for model in models:
        schema = model.model_json_schema()
        defined |= schema.pop("$defs", {}) | {name_of(model): schema | {"title": name_of(model)}}
        refs[model] = ref(name_of(model))
    for ruleset in rules.every():
        refs = _add_ruleset(ruleset, defined) | refs
    events = dict.fromkeys(kind for r in rules.every() for kind in r.codec.kinds.values())
    states = dict.fromkeys(ruleset.state_type for ruleset in rules.every())

    def any_of(kinds: Iterable[type]) -> Schema:
        return {"anyOf": [refs[kind] for kind in kinds]}

    table = defined.pop("Table")["properties"]
    del defined["SealedReserve"], defined["SecretDice"]
    defined |= {
        "TableState": _object(
            {key: table[key] for key in TABLE_KEYS}
            | {"ruleset": _TEXT, "rules_version": _INTEGER}
            | {"voided": msgspec.json.schema(list[tuple[int, int]])}
        ),
        "State": {"allOf": [ref("TableState"), any_of(states)]},
        "Event": any_of(events),
        "LoggedEvent": {"allOf": [ref("Event"), _as_logged()]},
        "Command": any_of(COMMANDS.values()),
        "CommandFrame": _object(
            {
                "type": {"const": "command"},
                "id": _TEXT | {"minLength": 1, "maxLength": frames.LONGEST_COMMAND_ID},
                "command": ref("Command"),
            }
        ),
        "ClientFrame": {"anyOf": [ref("Hello"), ref("CommandFrame")]},
        "ServerFrame": any_of(SERVER_FRAMES),
    }
    # Only the GM is sent this, and only in a fight that has had reserves.
    defined["TableState"]["properties"]["reserves"] = {"type": "array", "items": ref("Reserve")}
    defined["TableState"]["properties"]["plans"] = table["plans"]
    return _as_on_the_wire(defined), refs


def _add_ruleset(ruleset: RuleSet, defined: Schema) -> dict[type, Schema]:
    """Define a rule set's state and events, and give a reference for each.

    A published name never changes. So a type whose name is taken by another schema gets the rule
    set's name in front of it.
    """
    state = ruleset.state_type
    shapes = [state, state.fighter_type, *ruleset.events]
    found, own = msgspec.json.schema_components(shapes)
    for sent in found[:2]:
        _always_sent(own[sent["$ref"].rpartition("/")[2]])
    prefix = re.sub(r"[\W_]", "", ruleset.name.title()) + f"V{ruleset.version}"
    names: dict[str, str] = {}
    # Renaming one type changes those that refer to it, so this goes on until nothing clashes.
    while clashes := [
        name
        for name, schema in _renamed(own, names).items()
        if name not in names and (name in _UNIONS or defined.get(name, schema) != schema)
    ]:
        names |= {name: prefix + name for name in clashes}
    defined |= {names.get(name, name): schema for name, schema in _renamed(own, names).items()}
    return dict(zip(shapes, _renamed(list(found), names), strict=True))


def _renamed(part: Any, names: Mapping[str, str]) -> Any:
    if isinstance(part, list):
        return [_renamed(item, names) for item in part]
    if not isinstance(part, dict):
        return part
    if isinstance(target := part.get("$ref"), str) and (name := target.rpartition("/")[2]) in names:
        return part | ref(names[name])
    return {key: _renamed(value, names) for key, value in part.items()}


def protocol() -> Schema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Haymaker protocol, version 1",
        "anyOf": [ref("ClientFrame"), ref("ServerFrame")],
        "$defs": definitions([frames.Moment])[0],
    }


def _object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _as_logged() -> Schema:
    optional = {
        "narration": _TEXT,
        "salt": _HEX,
        "body": _HEX,
        "sealed": {"anyOf": [_HEX, {"type": "null"}]},
    }
    schema = _object({"seq": _INTEGER, "at": _INTEGER, "hash": _HEX})
    schema["properties"] |= optional
    return schema


def _always_sent(schema: Schema) -> None:
    schema["required"] = list(schema["properties"])


def _as_on_the_wire(part: Any) -> Any:
    if isinstance(part, list):
        return [_as_on_the_wire(item) for item in part]
    if not isinstance(part, dict):
        return part
    if part.get("contentEncoding") == "base64":
        return dict(_HEX)
    converted = {key: _as_on_the_wire(value) for key, value in part.items()}
    if isinstance(text := converted.get("description"), str):
        converted["description"] = re.sub(r"\s+", " ", text)
    return converted
