"""Reads a command as it is typed: `damage bo 3 as_blow=yes a falling beam`.

Required fields go by position, any field by name, and the words left over are the reason.
Where a command takes several fighters, they are listed with commas: `damage Ana, Bo 2d6`.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

from haymaker.kernel.expressions import read_expression
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.referee.commands import COMMANDS
from haymaker_client.terminal.commands.groups import Groups

_KEY = re.compile(r"([a-z_][\w.]*)=")
_WORD = re.compile(r"\S*")
_ONLY_NUMBERS = re.compile(r"[-+*/,.\d\s]*\d[-+*/,.d\d\s]*")
_DICE = re.compile(r"\d*d[\d%f]", re.IGNORECASE)
_SUM = re.compile(r"(?:\d|d[\d%f])\S*(?:\s*[-+*/]\s*(?:\d|d[\d%f])\S*)+", re.IGNORECASE)
_FREE_TEXT = ("reason", "label")
_TRUTH = {"yes": True, "no": False}
_FIGHTERS = ("fighter", "source", "fighters")


def usage(command: str) -> str:
    fields, required = _fields(command)
    free = next((name for name in _FREE_TEXT if name in fields), None)
    fields = {k: v for k, v in fields.items() if not (k == "fighters" and "fighter" in fields)}
    placed = [name.upper() for name in required if name != free]
    named = [f"[{name}=]" for name in fields if name not in required and name != free]
    rest = [free.upper() if free in required else f"[{free.upper()}]"] if free else []
    return " ".join([f"/{command}", *placed, *named, *rest])


def read(
    command: str, text: str, names: Mapping[str, str], sides: Iterable[str] = ()
) -> dict[str, Any]:
    """Parse a command's fields. A fighter may be given by its id, or by its name in `names`.

    If `sides` maps each side to its fighters' ids, a side's name stands for them all.
    """
    if not (command == "hand_over" or _fields(command)[0].keys() >= {"fighter", "fighters"}):
        return _read(command, text, names, sides)
    groups = Groups(names, sides if isinstance(sides, Mapping) else {})
    others, text = groups.all_but_last(text.strip())
    after = last[1].strip() if (last := groups.first(text)) else ""
    stray = None if after[:1].isdecimal() else groups.first(after)
    # A longer reason, or a grant's name, may well begin with a fighter's name.
    if stray and (command in ("damage", "heal") or (command == "remove_fighter" and not stray[1])):
        raise invalid("fighters", "put a comma between one fighter and the next")
    given = _read(command, text, names, sides)
    if others:
        listed = [given.pop("fighter")] if "fighter" in given else given["fighters"]
        given["fighters"] = list(dict.fromkeys([*others, *listed]))
    return given


def _read(
    command: str, text: str, names: Mapping[str, str], sides: Iterable[str]
) -> dict[str, Any]:
    named, loose = named_fields(command, text, names)
    required = _required(command, named)
    implied = _implied(command, loose, names, sides)
    places = [name for name in (*required, *implied) if name not in (*named, *_FREE_TEXT)]
    if places and places[0] in _FIGHTERS:
        return _with_a_name_first(command, named, places, loose, names)
    if places == ["winner"]:
        loose = [" ".join(loose)]
    return _placed(command, named, places, loose, names)


def named_fields(
    command: str, text: str, names: Mapping[str, str]
) -> tuple[dict[str, Any], list[str]]:
    """Return the fields that are given as `name=value`, and the other words."""
    fields = _fields(command)[0]
    given: dict[str, Any] = {}
    loose: list[str] = []
    ahead = list(_words(text))
    while ahead:
        key, word = ahead.pop(0)
        name, _, inner = key.partition(".")
        if name in fields and inner and isinstance(given.setdefault(name, {}), dict):
            given[name][inner] = value_of(word)
        elif name in _FIGHTERS and name in fields:
            run = [word, *(each for _, each in takewhile(lambda pair: not pair[0], ahead))]
            length = max(_name_lengths(run, names), default=1)
            del ahead[: length - 1]
            given[name] = _identified(_typed(" ".join(run[:length]), fields[name]), names)
        elif name in fields:
            given[name] = _typed(word, fields[name])
        elif key and (hint := nearest(name, fields)):
            raise invalid(name, f"is not a field of /{command}{hint}")
        else:
            loose.append(f"{key}={word}" if key else word)
    return given, loose


def _with_a_name_first(
    command: str,
    named: dict[str, Any],
    places: list[str],
    loose: list[str],
    names: Mapping[str, str],
) -> dict[str, Any]:
    """Read arguments that begin with a name of one or more words.

    With Jackal and Jackal 2, only one reading may make sense.
    """
    readings = [[" ".join(loose[:n]), *loose[n:]] for n in _name_lengths(loose, names)] or [loose]
    sensible: list[tuple[list[str], dict[str, Any]]] = []
    for words in readings:
        with suppress(Refusal, ValueError):
            given = _placed(command, named, places, words, names)
            COMMANDS[command].model_validate({"type": command, **given})
            if isinstance(amount := given.get("amount"), str):
                read_expression(amount, "amount")
            if not str(given.get("condition", "")).isdecimal():
                sensible.append((words, given))
    rolled = [each for each in sensible if not _DICE.match(each[1].get("reason", ""))]
    sensible = rolled if rolled and "amount" in places else sensible
    # With no field after the name, the shorter reading only moves part of a name into the reason.
    if len(sensible) > 1 and len(places) > 1:
        ways = [
            " ".join([f"/{command}", json.dumps(w[0], ensure_ascii=False), *w[1:]])
            for w, _ in sensible
        ]
        raise invalid("fighter", f"who is meant? Type {' or '.join(ways)}")
    return sensible[-1][1] if sensible else _placed(command, named, places, readings[-1], names)


def _placed(
    command: str,
    named: dict[str, Any],
    places: list[str],
    words: list[str],
    names: Mapping[str, str],
) -> dict[str, Any]:
    """Give a word to each field that goes by position, and the rest to the reason."""
    fields, required = _fields(command)[0], _required(command, named)
    free = next((name for name in _FREE_TEXT if name in fields), None)
    if places[-1:] == ["amount"]:
        words = [*words[: len(places) - 1], *_with_dice_joined(words[len(places) - 1 :])]
    given = named | {name: _typed(w, fields[name]) for name, w in zip(places, words, strict=False)}
    if rest := " ".join(words[len(places) :]):
        if not free or free in given:
            raise invalid("usage", usage(command))
        if places and _ONLY_NUMBERS.fullmatch(rest):
            problem = f"{rest!r} is left over. Put a reason that is only a number in quotes"
            raise invalid("usage", f"{usage(command)}; {problem}")
        given[free] = _typed(rest, fields[free])
    if not given.keys() >= set(required):
        raise invalid("usage", usage(command))
    if isinstance(given.get("condition"), str):
        given["condition"] = given["condition"].lower()  # The table shows `prone` as Prone.
    return given | {key: _identified(given[key], names) for key in _FIGHTERS if key in given}


def _with_dice_joined(words: list[str]) -> list[str]:
    """Make one word of dice that are typed with spaces, such as `2d6 + 1`."""
    if words[1:] and words[0].isdecimal() and re.match(r"d\d", words[1], re.IGNORECASE):
        raise invalid("amount", f"write dice as one word, such as {words[0]}{words[1]}")
    found = _SUM.match(" ".join(words))
    if not found or not _DICE.search(found[0]):
        return words
    parts = found[0].split()
    return ["".join(parts), *words[len(parts) :]]


def _name_lengths(words: list[str], names: Mapping[str, str]) -> list[int]:
    """List how many of the first words can be a fighter's name, fewest first."""
    known = {each.casefold() for pair in names.items() for each in pair}
    longest = max([len(name.split()) for name in known], default=0)
    lengths = range(1, min(len(words), longest) + 1)
    return [n for n in lengths if " ".join(words[:n]).casefold() in known]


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
    """Return the JSON types that each field takes, and the required fields."""
    schema = COMMANDS[command].model_json_schema()
    fields = {
        name: {each.get("type", "") for each in field.get("anyOf", [field])}
        for name, field in schema["properties"].items()
        if name != "type"
    }
    required = [name for name in schema["required"] if name != "type"]
    return fields, ["fighter", *required] if fields.keys() >= {"fighter", "fighters"} else required


def _required(command: str, named: Mapping[str, Any]) -> list[str]:
    """List the required fields. `fighters=` does in place of a fighter."""
    return [name for name in _fields(command)[1] if name != "fighter" or "fighters" not in named]


def _implied(
    command: str, loose: list[str], names: Mapping[str, str], sides: Iterable[str]
) -> tuple[str, ...]:
    """Name an optional field that the first words plainly are, lest it be lost as a reason."""
    first = _typed(loose[0], {"string"}) if loose else ""
    if command == "edit_sheet" and (_name_lengths(loose, names) or _name_lengths([first], names)):
        return ("fighter",)
    whole = _typed(" ".join(loose), {"string"})
    if command == "end" and whole.casefold() in map(str.casefold, sides):
        return ("winner",)
    return ()


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Split text into words, each with its key if it has one. A JSON value is one word."""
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
    if "string" in kinds and not ("integer" in kinds and type(value) is int):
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
