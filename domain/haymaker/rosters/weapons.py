"""Reads a sheet's `weapons` and `holding` as people write them."""

from collections.abc import Iterator
from typing import Any

from haymaker.kernel.refusals import Refusal
from haymaker.rosters import scalars
from haymaker.rosters.coercion import Coercer, Left, named, unfolded
from haymaker.rosters.nodes import List, Map, Node, Null, Text, quoted
from haymaker.rosters.schemas import Schema
from haymaker.rosters.vocabulary import Vocabulary, fold

_EMPTY_HANDS = frozenset(
    {"none", "no", "nothing", "unarmed", "empty", "emptyhands", "emptyhanded", "barehands"}
    | {"barehanded", "fists", "noweapon", "noweapons"}
)


def is_empty_handed(node: Node) -> bool:
    if isinstance(node, List):
        return all(map(is_empty_handed, node.items))
    return isinstance(node, Text) and fold(node.text) in _EMPTY_HANDS


def read_weapons(coercer: Coercer, node: Node, schema: Schema, path: str) -> object:
    """Return a list of weapons. Brief text stays as it is, since the sheet itself reads that."""
    coercer.note(path, node)
    listed = next(shape for shape in schema["anyOf"] if shape.get("type") == "array")
    weapon = next(shape for shape in listed["items"]["anyOf"] if "properties" in shape)
    weapons: list[Any] = []
    for item in _items(unfolded(node), Vocabulary.of(weapon["properties"])):
        field = f"{path}[{len(weapons)}]"
        if not isinstance(item, Text):
            weapons.append(_figures(coercer, item, weapon, field))
        elif scalars.tick(item.text):
            raise item.refusal(path, f"should give a name and figures, not {quoted(item.text)}")
        elif not (scalars.is_absent(item.text) or is_empty_handed(item)):
            coercer.note(field, item)
            weapons += [] if scalars.tick(item.text) is False else [scalars.trimmed(item.text)]
    return weapons or Left.OUT


def _items(node: Node, figures: Vocabulary) -> Iterator[Node]:
    """Yield each weapon of a list, or of a map from names, as text or as a map of its figures."""
    if isinstance(node, List):
        for item in node.items:
            yield from _items(item, figures)
    elif isinstance(node, Map) and not any(
        figures.find(key.text) for key, _ in node.entries + node.inherited
    ):
        for name, rest in node.entries:
            if isinstance(rest, Map):
                named = (Text(name.where, "name"), name)
                yield Map(name.where, (named, *rest.entries), rest.inherited)
            elif isinstance(rest, List):
                raise rest.refusal("", f"{quoted(name.text)} should be followed by its figures")
            else:
                yield Text(name.where, f'"{name.text}" {getattr(rest, "text", "")}')
    elif not isinstance(node, Null):
        yield node


def _figures(coercer: Coercer, node: Node, schema: Schema, path: str) -> object:
    try:
        return coercer.value(node, schema, path)
    except Refusal as refusal:
        raise named(refusal, node) from None
