"""Reads a map or a row as an entrant."""

from collections.abc import Sequence
from typing import Any

from haymaker.kernel.refusals import Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.rosters import scalars
from haymaker.rosters.coercion import Coercer, Left, keyed, known_key, named, unfolded
from haymaker.rosters.nodes import List, Map, Node, Null, Text, quoted
from haymaker.rosters.schemas import FighterKeys, keys_of
from haymaker.rosters.weapons import is_empty_handed, read_weapons


def listed(node: Node | None) -> list[Map]:
    """Return the fighters of a list of maps or of names, or of a map from their names."""
    if node is None or isinstance(node, Null):
        return []
    if isinstance(node, List):
        return [_named(each, Null(each.where)) if isinstance(each, Text) else _a_map(each)
                for each in node.items]  # fmt: skip
    if isinstance(node, Map):
        by_name = keyed(node, lambda name, _: name.text, "fighters")
        return [_named(Text(each.where, name), each) for name, each in by_name.items()]
    raise node.refusal("fighters", "should be a list")


def _named(name: Text, rest: Node) -> Map:
    given = Map(name.where, ()) if isinstance(rest, Null) else _a_map(rest)
    return Map(name.where, given.entries, ((Text(name.where, "name"), name), *given.inherited))


def _a_map(node: Node) -> Map:
    if not isinstance(node, Map):
        raise node.refusal("", "a fighter should be a map of keys to values")
    return node


def entrants(coercer: Coercer, fighters: Sequence[Map], ruleset: RuleSet) -> list[dict[str, Any]]:
    keys = keys_of(ruleset)
    read = []
    for index, fighter in enumerate(fighters):
        try:
            read.append(_entrant(coercer, fighter, keys, f"fighters[{index}]"))
        except Refusal as refusal:
            raise named(refusal, fighter) from None
    # "Red" and "red" are one side, or allies would be set on each other.
    sides: dict[str, str] = {}
    for entrant in read:
        if side := entrant.get("side"):
            entrant["side"] = sides.setdefault(
                " ".join(scalars.bare(side).rstrip(".").split()), side
            )
    return read


def sheet(coercer: Coercer, node: Node, keys: FighterKeys, path: str) -> dict[str, Any]:
    return _sheet_fields(coercer, _sheet_nodes(coercer, node, keys, path), keys, path)


def _sheet_nodes(coercer: Coercer, node: Node, keys: FighterKeys, path: str) -> dict[str, Node]:
    def meaning(key: Text, value: Node) -> str:
        return keys.die_meant(key.text, value) or keys.settled(known_key(key, keys.on_sheet), value)

    coercer.note(path, node)
    return {} if _is_blank(node) else keyed(unfolded(node), meaning, path)


def _sheet_fields(
    coercer: Coercer, given: dict[str, Node], keys: FighterKeys, path: str
) -> dict[str, Any]:
    weapons = given.pop("weapons", None) if keys.is_armed else None
    empty_handed = keys.is_armed and "holding" in given and is_empty_handed(given["holding"])
    if empty_handed:
        del given["holding"]
    fields = coercer.fields(given, keys.sheet, path)
    if weapons is not None:
        listed = read_weapons(coercer, weapons, keys.sheet["weapons"], f"{path}.weapons")
        if listed is not Left.OUT:
            fields |= {"weapons": listed, "holding": []} if empty_handed else {"weapons": listed}
    return fields


def _entrant(coercer: Coercer, fighter: Map, keys: FighterKeys, path: str) -> dict[str, Any]:
    def meaning(key: Text, value: Node) -> str:
        found = keys.die_meant(key.text, value) or keys.find(key.text)
        return keys.settled(found or known_key(key, keys.anywhere), value)

    coercer.note(path, fighter)
    given = keyed(fighter, meaning, path)
    on_sheet = _sheet_nodes(coercer, given.pop("sheet", Null(fighter.where)), keys, f"{path}.sheet")
    entrant = coercer.fields({k: v for k, v in given.items() if k in keys.own}, keys.own, path)
    loose = {k: v for k, v in given.items() if k not in keys.own and not _is_empty(v)}
    for key in [key for key in loose if key in keys.sheet]:
        if key in on_sheet and not _is_blank(on_sheet[key]):
            if scalars.is_absent(getattr(loose[key], "text", "?")):
                continue
            raise loose[key].refusal("", f"{quoted(key)} is also under sheet; keep one")
        on_sheet[key] = loose[key]
    entrant["sheet"] = _sheet_fields(coercer, on_sheet, keys, f"{path}.sheet")
    wounds = {key: node for key, node in loose.items() if key in keys.wounds}
    for key, value in coercer.fields(wounds, keys.wounds, f"{path}.wounds").items():
        if key in entrant.setdefault("wounds", {}):
            raise loose[key].refusal("", f"{quoted(key)} is also under wounds; keep one")
        entrant["wounds"][key] = value
    return {key: value for key, value in entrant.items() if value != {}}


def _is_blank(node: Node) -> bool:
    return isinstance(node, Null) or (isinstance(node, Text) and scalars.is_blank(node.text))


def _is_empty(node: Node) -> bool:
    return isinstance(node, Text) and not node.text
