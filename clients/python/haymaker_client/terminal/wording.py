"""Reads a command as it is typed: `damage bo 3 as_blow=yes a falling beam`.

Required fields go by position, any field by name, and the words left over are the reason.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.referee.commands import COMMANDS

_KEY = re.compile(r"([a-z_][\w.]*)=")
_WORD = re.compile(r"\S*")
_FREE_TEXT = ("reason", "label")
_TRUTH = {"yes": True, "no": False}
_FIGHTERS = ("fighter", "source", "fighters")


def usage(command: str) -> str:
    fields, required = _fields(command)
    free = next((name for name in _FREE_TEXT if name in fields), None)
    placed = [name.upper() for name in required if name != free]
    named = [f"[{name}=]" for name in fields if name not in required and name != free]
    rest = [free.upper() if free in required else f"[{free.upper()}]"] if free else []
    return " ".join([f"/{command}", *placed, *named, *rest])


def read(
    command: str, text: str, names: Mapping[str, str], sides: Iterable[str] = ()
) -> dict[str, Any]:
    """`names` maps fighters' ids to their names, either of which will do."""
    fields, required = _fields(command)
    free = next((name for name in _FREE_TEXT if name in fields), None)
    given: dict[str, Any] = {}
    loose: list[str] = []
    for key, word in _words(text):
        name, _, inner = key.partition(".")
        if name in fields and inner and isinstance(given.setdefault(name, {}), dict):
            given[name][inner] = value_of(word)
        elif name in fields:
            given[name] = _typed(word, fields[name])
        elif key and (hint := nearest(name, fields)):
            raise invalid(name, f"is not a field of /{command}{hint}")
        else:
            loose.append(f"{key}={word}" if key else word)
    for name in (*required, *_implied(command, loose, names, sides)):
        if name not in given and name != free and loose:
            given[name] = _typed(loose.pop(0), fields[name])
    if loose and free and free not in given:
        given[free], loose = _typed(" ".join(loose), fields[free]), []
    if loose or not given.keys() >= set(required):
        raise invalid("usage", usage(command))
    if isinstance(given.get("condition"), str):
        given["condition"] = given["condition"].lower()  # The table shows `prone` as Prone.
    return given | {key: _identified(given[key], names) for key in _FIGHTERS if key in given}


def pairs(text: str) -> dict[str, Any]:
    words = list(_words(text))
    if not all(key for key, _ in words):
        raise invalid("usage", "write each as name=value")
    return {key: value_of(word) for key, word in words}


def value_of(word: str) -> Any:
    try:
        return json.loads(word.removeprefix("+"))
    except (ValueError, RecursionError):
        return _TRUTH.get(word.lower(), word)


def _fields(command: str) -> tuple[dict[str, set[str]], list[str]]:
    """The JSON types that each field takes, and the fields that are required."""
    schema = COMMANDS[command].model_json_schema()
    fields = {
        name: {each.get("type", "") for each in field.get("anyOf", [field])}
        for name, field in schema["properties"].items()
        if name != "type"
    }
    return fields, [name for name in schema["required"] if name != "type"]


def _implied(
    command: str, loose: list[str], names: Mapping[str, str], sides: Iterable[str]
) -> tuple[str, ...]:
    """An optional field that the first word plainly is, and that would be lost as a reason."""
    first = _typed(loose[0], {"string"}) if loose else ""
    if command == "edit_sheet" and _identified(first, names) in names:
        return ("fighter",)
    if command == "end" and len(loose) == 1 and first.casefold() in map(str.casefold, sides):
        return ("winner",)
    return ()


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Each with its key, if it has one. A JSON value is one word, spaces and all."""
    while text := text.lstrip():
        key = _KEY.match(text)
        text = text[key.end() if key else 0 :]
        end = _WORD.match(text).end()  # type: ignore[union-attr]
        if text.startswith(('"', "[", "{")):
            with suppress(ValueError, RecursionError):
                end = json.JSONDecoder().raw_decode(text)[1]
        yield key[1] if key else "", text[:end]
        text = text[end:]


def _typed(word: str, kinds: set[str]) -> Any:
    value = value_of(word)
    if "string" in kinds:
        return value if isinstance(value, str) or (value is None and "null" in kinds) else word
    if "array" in kinds and not isinstance(value, list):
        return [value] if isinstance(value, dict) else [value_of(w) for w in word.split(",")]
    return value


def _identified(given: Any, names: Mapping[str, str]) -> Any:
    if isinstance(given, list):
        return [_identified(each, names) for each in given]
    if not isinstance(given, str) or given in names:
        return given
    alike = [key for key, name in names.items() if given.casefold() in (key, name.casefold())]
    return alike[0] if len(alike) == 1 else given
