"""Converts each node to the type that a JSON schema gives it. Ranges are checked later."""

import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any

from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Refusal, label_for
from haymaker.rosters import scalars
from haymaker.rosters.documents import read_document
from haymaker.rosters.named_lists import as_maps
from haymaker.rosters.nodes import List, Map, Node, Null, Text, quoted
from haymaker.rosters.schemas import Schema
from haymaker.rosters.vocabulary import Vocabulary

_BETWEEN_ITEMS = re.compile(r"[,;|\n]")
_NAMES = Vocabulary(("name", "id"))
_RANGE = re.compile(r"should be at (most|least) -?\d+")
_BETWEEN_NUMBERS = re.compile(r"[,;|/\s]")


class Left(Enum):
    OUT = "out"
    """Nothing was written, so the default stands."""


class Coercer:
    """Reads one file, and remembers where each field was written."""

    def __init__(self) -> None:
        self._places: dict[str, Node] = {}

    def note(self, path: str, node: Node) -> None:
        self._places[path] = node

    def located(self, refusal: Refusal) -> Refusal:
        """Add its field's line or row to a refusal."""
        path = refusal.field or ""
        while path and path not in self._places:
            path = path[: max(path.rfind("."), path.rfind("["), 0)]
        if not path:
            return refusal
        node, problem = self._places[path], refusal.wording.problem
        if isinstance(node, Text) and path == refusal.field and _RANGE.fullmatch(problem):
            problem += f", not {scalars.trimmed(node.text)[:60]}"
        wording = refusal.wording._replace(place=node.where, problem=problem)
        return Refusal(refusal.code, wording, refusal.field)

    def value(self, node: Node, schema: Schema, path: str) -> object:
        self.note(path, node)
        shapes = [{**schema, **shape} for shape in schema.get("anyOf", [{}])]
        filled = [shape for shape in shapes if shape.get("type") != "null"]
        nullable = len(filled) < len(shapes)
        if isinstance(node, Null):
            return None if nullable else Left.OUT
        if isinstance(node, Text):
            free_text = filled[0].get("type") == "string" and "enum" not in filled[0]
            if not scalars.trimmed(node.text) or (not free_text and scalars.is_blank(node.text)):
                return Left.OUT
            if not free_text and scalars.is_absent(node.text):
                # No armour is none at all, but no health could only be a guess.
                if nullable:
                    return None
                if not schema.get("default"):
                    return Left.OUT
        if isinstance(node, Text) and all("properties" in shape for shape in filled):
            if nullable and scalars.tick(node.text) is False:
                return None
            node = _from_brief(node, filled[0], path)
        if any(shape.get("type") in ("object", "array") for shape in filled):
            node = unfolded(node)
        if isinstance(node, Text) and any(shape.get("verbatim") for shape in filled):
            return scalars.trimmed(node.text)
        if not isinstance(node, Text):
            filled = [shape for shape in filled if not shape.get("verbatim")] or filled
        if isinstance(node, Text) and len(filled) > 1:
            node = Text(node.where, scalars.bare(node.text))
        refusals = []
        for shape in filled:
            try:
                return self._shaped(node, shape, path)
            except Refusal as refusal:
                refusals.append(refusal)
        # A map was meant for the shape that takes one, so that is the refusal to give.
        maps = [nth for nth, shape in enumerate(filled) if shape.get("type") == "object"]
        raise refusals[maps[-1] if maps and isinstance(node, Map) else -1]

    def fields(self, given: Mapping[str, Node], schemas: Schema, path: str) -> dict[str, Any]:
        values = {}
        for key, node in given.items():
            try:
                values[key] = self.value(node, schemas[key], within(path, key))
            except Refusal as refusal:
                label = label_for(key, schemas[key].get("title"))
                if refusal.field == within(path, key):
                    raise refusal.labelled(label) from None
                nested = path and (refusal.field or "").startswith(f"{path}.{key}.")
                raise (refusal.about(label) if nested else refusal) from None
        return {key: value for key, value in values.items() if value is not Left.OUT}

    def _shaped(self, node: Node, schema: Schema, path: str) -> object:
        kind = schema.get("type")
        if kind == "object":
            return self._object(node, schema, path)
        if kind == "array":
            return self._array(node, schema, path)
        if not isinstance(node, Text):
            raise node.refusal(path, "should be one value, not a list or a map")
        if "enum" in schema:
            return word(node, Vocabulary(schema["enum"]), path)
        if kind == "integer":
            return _integer(node, path)
        if kind == "boolean":
            if (ticked := scalars.tick(node.text)) is None:
                raise node.refusal(path, f"should be yes or no, not {quoted(node.text)}")
            return ticked
        return _text(node, schema)

    def _object(self, node: Node, schema: Schema, path: str) -> dict[str, Any]:
        if properties := schema.get("properties"):
            known = Vocabulary.of(properties)
            given = keyed(node, lambda key, _: known_key(key, known), path)
            return self.fields(given, properties, path)
        patterns = schema.get("patternProperties", {}).values()
        each = next(iter(patterns), schema.get("additionalProperties"))
        given = keyed(node, lambda key, _: scalars.trimmed(key.text), path)
        return self.fields(
            given, dict.fromkeys(given, each if isinstance(each, dict) else {}), path
        )

    def _array(self, node: Node, schema: Schema, path: str) -> list[object]:
        fixed, rest = schema.get("prefixItems", []), schema.get("items", {})
        if isinstance(node, Text):
            numbers = (fixed[0] if fixed else rest).get("type") == "integer"
            items = list(_pieces(node, numbers))
        else:
            items = list(node.items) if isinstance(node, List) else [node]
        items = as_maps(items, rest, path)
        if fixed and len(items) != len(fixed):
            raise node.refusal(path, f"should be {len(fixed)} values, but has {len(items)}")
        values = []
        for index, item in enumerate(items):
            value = self.value(item, fixed[index] if fixed else rest, f"{path}[{index}]")
            if value is not Left.OUT:
                values.append(value)
        return values


def keyed(node: Node, meaning: Callable[[Text, Node], str], path: str) -> dict[str, Node]:
    """Return a map's values by what their keys mean, refusing a key that is given twice."""
    if not isinstance(node, Map):
        raise node.refusal(path, "should be a map of keys to values")
    given: dict[str, Node] = {}
    spelled: dict[str, Text] = {}
    for written, value in node.entries:
        key = meaning(written, value)
        if first := spelled.get(key):
            again = f"{quoted(written.text)} repeats {quoted(first.text)} of {first.where}"
            raise written.refusal("", f"{again}; keep one of them")
        spelled[key], given[key] = written, value
    for written, value in node.inherited:
        given.setdefault(meaning(written, value), value)
    return given


def named(refusal: Refusal, owner: Node) -> Refusal:
    """Say which fighter or weapon a refusal is about, if the map that it came from has a name."""
    entries = owner.entries + owner.inherited if isinstance(owner, Map) else ()
    for wanted in ("name", "id"):
        for key, name in entries:
            if _NAMES.find(key.text) == wanted and isinstance(name, Text) and name.text.strip():
                return refusal.about(name.text)
    return refusal


def known_key(key: Text, known: Vocabulary) -> str:
    if found := known.find(key.text):
        return found
    raise key.refusal("", f"{quoted(key.text)} is not a known key; {known.hint(key.text)}")


def word(node: Text, known: Vocabulary, path: str) -> str:
    if found := known.find(node.text):
        return found
    raise node.refusal(path, f"{quoted(node.text)} is not known; {known.hint(node.text)}")


def unfolded(node: Node) -> Node:
    """Read the list or map that a cell holds in brackets, if it does."""
    if isinstance(node, Text) and node.text.lstrip().startswith(("[", "{")):
        return read_document(node.text, node.where)
    return node


def _from_brief(node: Text, schema: Schema, path: str) -> Node:
    """Read a pair of fields, a number and what it is for, from a cell such as `4-9: 3`."""
    fields = schema["properties"]
    numbers = [key for key, each in fields.items() if each.get("type") == "integer"]
    what, colon, number = node.text.rpartition(":")
    if node.text.lstrip().startswith("{") or len(fields) != 2 or len(numbers) != 1:
        return node
    (other,) = set(fields) - set(numbers)
    if not colon:
        problem = f"should give its {other}, a colon and its {numbers[0]}, not {quoted(node.text)}"
        raise node.refusal(path, problem)
    pair = {other: what, numbers[0]: number}
    return Map(
        node.where, tuple((Text(node.where, k), Text(node.where, v)) for k, v in pair.items())
    )


def _pieces(node: Text, numbers: bool) -> Iterator[Node]:
    text = node.text.strip("() ") if numbers else node.text
    for piece in (_BETWEEN_NUMBERS if numbers else _BETWEEN_ITEMS).split(text):
        if piece.strip():
            yield Text(node.where, piece)


def _integer(node: Text, path: str) -> int:
    if (number := scalars.whole_number(node.text)) is not None:
        return number
    if not path.endswith("_die"):
        raise node.refusal(path, f"should be a whole number, not {quoted(node.text)}")
    count, sides = scalars.dice(node.text) or (0, 0)
    if count != 1:
        raise node.refusal(path, f"should be one die, such as 1d8, not {quoted(node.text)}")
    return sides


def _text(node: Text, schema: Schema) -> str:
    text = scalars.trimmed(node.text)
    if not schema.get("default"):
        return text
    # Text that has a default is a term of the rules, such as 2d10 or blunt, and not a name.
    dice = scalars.dice(text)
    return f"{dice[0]}d{dice[1]}" if dice else text.lower()
