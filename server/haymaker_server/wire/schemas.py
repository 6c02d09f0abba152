"""JSON Schemas for every frame, command, event and state, made from the types themselves."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from pydantic import BaseModel

from haymaker import rules
from haymaker.kernel.table import Table
from haymaker.kernel.views import TABLE_KEYS
from haymaker.referee.commands import COMMANDS, SeatCommand
from haymaker_server.wire import frames

Schema = dict[str, Any]

SERVER_FRAMES = (
    frames.Welcome, frames.Backlog, frames.Update, frames.Done, frames.Refused, frames.Heartbeat,
    frames.Presence,
)  # fmt: skip

_HEX: Schema = {"type": "string", "pattern": "^([0-9a-f]{2})*$"}
_TEXT: Schema = {"type": "string"}
_INTEGER: Schema = {"type": "integer"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def name_of(shape: type) -> str:
    return shape.__name__ + ("Command" if issubclass(shape, SeatCommand) else "")


def definitions(more: Iterable[type] = ()) -> tuple[Schema, dict[type, Schema]]:
    """Every named schema, and a reference for each of the extra types."""
    rulesets = rules.current().values()
    events = list(dict.fromkeys(kind for r in rulesets for kind in r.codec.kinds.values()))
    states = [ruleset.state_type for ruleset in rulesets]
    shapes = [Table, *SERVER_FRAMES, *events, *states, frames.Hello, *COMMANDS.values(), *more]
    models = [shape for shape in shapes if issubclass(shape, BaseModel)]
    structs = [shape for shape in shapes if shape not in models]
    found, defined = msgspec.json.schema_components(structs)
    refs: dict[type, Schema] = dict(zip(structs, found, strict=True))
    for model in models:
        schema = model.model_json_schema()
        defined |= schema.pop("$defs", {}) | {name_of(model): schema | {"title": name_of(model)}}
        refs[model] = ref(name_of(model))
    for state in states:
        _always_sent(defined, state)
        _always_sent(defined, state.fighter_type)

    def any_of(kinds: Iterable[type]) -> Schema:
        return {"anyOf": [refs[kind] for kind in kinds]}

    table = defined.pop("Table")["properties"]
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
    return _as_on_the_wire(defined), refs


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


def _always_sent(defined: Schema, shape: type) -> None:
    defined[shape.__name__]["required"] = list(defined[shape.__name__]["properties"])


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
