"""Reads the ways of writing a list of named things, such as effects, as one list of maps."""

import re
from collections.abc import Iterator, Sequence

from haymaker.rosters.nodes import Entry, Map, Node, Null, Text, quoted
from haymaker.rosters.schemas import Schema
from haymaker.rosters.vocabulary import Vocabulary

_FIGURE = re.compile(r"(?<!\w)[-+\u2212]\d|(?<!\w)\d*d\d|\d\s*(round|favou?r|slight|damage)", re.I)


def as_maps(items: Sequence[Node], schema: Schema, path: str) -> list[Node]:
    """Take a name alone, or a name as the key of the rest, where the name is all that is needed."""
    required, fields = schema.get("required", ()), schema.get("properties", {})
    if len(required) != 1 or fields[required[0]].get("type") != "string":
        return list(items)
    return [each for item in items for each in _maps(item, required[0], fields, path)]


def _maps(item: Node, naming: str, fields: Schema, path: str) -> Iterator[Node]:
    if isinstance(item, Text) and _FIGURE.search(item.text):
        example = f"{{{naming}: Poison, modifier: -1, rounds: 3}}"
        problem = f"{quoted(item.text)} has figures in its {naming}; write it as {example}"
        raise item.refusal(path, problem)
    if isinstance(item, Text):
        yield Map(item.where, ((Text(item.where, naming), item),))
    elif isinstance(item, Map) and _is_by_name(item, fields):
        for name, rest in item.entries:
            given = rest if isinstance(rest, Map) else Map(name.where, ())
            entries = ((Text(name.where, naming), name), *given.entries)
            yield _nested(Map(name.where, entries, given.inherited), naming, fields)
    else:
        yield _nested(item, naming, fields) if isinstance(item, Map) else item


def _is_by_name(item: Map, fields: Schema) -> bool:
    known = Vocabulary.of(fields)
    return bool(item.entries) and all(
        isinstance(rest, Map | Null) and not known.find(name.text) for name, rest in item.entries
    )


def _nested(item: Map, naming: str, fields: Schema) -> Map:
    """Move the keys of an inner record that stand beside the outer one's to where they belong."""
    known, entries = Vocabulary.of(fields), list(item.entries)
    if not any(known.find(key.text) == naming for key, _ in (*entries, *item.inherited)):
        called = Vocabulary(("name",))
        entries = [(Text(k.where, naming) if called.find(k.text) else k, v) for k, v in entries]
    for field, inner in fields.items():
        own = Vocabulary.of(inner.get("properties", {}))
        loose: list[Entry] = [
            e for e in entries if own.find(e[0].text) and not known.find(e[0].text)
        ]
        if loose:
            where = loose[0][0].where
            entries = [entry for entry in entries if entry not in loose]
            entries.append((Text(where, field), Map(where, tuple(loose))))
    return Map(item.where, tuple(entries), item.inherited)
