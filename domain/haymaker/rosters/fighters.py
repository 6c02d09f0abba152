"""From a map or a row to an entrant, and from a list of them to the rule set that they fit."""

from collections.abc import Sequence
from typing import Any

from haymaker import rules
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.rosters import scalars
from haymaker.rosters.coercion import Coercer, keyed, known_key, unfolded, word
from haymaker.rosters.nodes import List, Map, Node, Null, Text, quoted
from haymaker.rosters.schemas import FighterKeys, keys_of
from haymaker.rosters.vocabulary import Vocabulary, fold


def listed(node: Node | None) -> list[Map]:
    """Fighters come as a list of maps or of names, or as a map from their names."""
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


def ruleset_named(node: Node) -> RuleSet:
    if not isinstance(node, Text):
        raise node.refusal("ruleset", "should be a name")
    known = rules.current()
    titles = [(name, each.title) for name, each in known.items()]
    return known[word(node, Vocabulary(known, titles), "ruleset")]


def rulesets_among(fighters: Sequence[Map]) -> list[Node]:
    """A table can only name its rule set in a column."""
    return [
        value
        for fighter in fighters
        for key, value in fighter.entries
        if fold(key.text) in ("ruleset", "rules", "system")
        and not (isinstance(value, Text) and scalars.is_blank(value.text))
    ]


def infer_ruleset(fighters: Sequence[Map]) -> RuleSet:
    """The one that knows more of the keys than any other."""
    sheets = [value for each in fighters for _, value in each.entries if isinstance(value, Map)]
    words = {key.text for each in (*fighters, *sheets) for key, _ in each.entries + each.inherited}
    known = {
        each: sum(keys_of(each).find(written) is not None for written in words)
        for each in rules.current().values()
    }
    best = [each for each, count in known.items() if count == max(known.values())]
    if len(best) > 1:
        names = " or ".join(each.name for each in best)
        message = f"ruleset: these fighters would suit {names}; say which rule set is meant"
        raise Refusal(Code.INVALID, message, "ruleset")
    return best[0]


def entrants(coercer: Coercer, fighters: Sequence[Map], ruleset: RuleSet) -> list[dict[str, Any]]:
    keys = keys_of(ruleset)
    read = [_entrant(coercer, each, keys, f"fighters[{n}]") for n, each in enumerate(fighters)]
    # "Red" and "red" are one side, or allies would be set on each other.
    sides: dict[str, str] = {}
    for entrant in read:
        if side := entrant.get("side"):
            entrant["side"] = sides.setdefault(
                " ".join(scalars.bare(side).rstrip(".").split()), side
            )
    return read


def die_meant(keys: FighterKeys, key: str, value: Node) -> str | None:
    """`damage: 1d8` is the damage die, where `damage: 8` is damage already taken."""
    die = keys.on_sheet.find(f"{key} die")
    return die if die and isinstance(value, Text) and scalars.dice(value.text) else None


def sheet(coercer: Coercer, node: Node, keys: FighterKeys, path: str) -> dict[str, Any]:
    def meaning(key: Text, value: Node) -> str:
        return die_meant(keys, key.text, value) or known_key(key, keys.on_sheet)

    coercer.note(path, node)
    if isinstance(node, Null) or (isinstance(node, Text) and scalars.is_blank(node.text)):
        return {}
    return coercer.fields(keyed(unfolded(node), meaning, path), keys.sheet, path)


def _entrant(coercer: Coercer, fighter: Map, keys: FighterKeys, path: str) -> dict[str, Any]:
    def meaning(key: Text, value: Node) -> str:
        found = die_meant(keys, key.text, value) or keys.find(key.text)
        return found or known_key(key, keys.anywhere)

    coercer.note(path, fighter)
    given = keyed(fighter, meaning, path)
    nested = given.pop("sheet", Null(fighter.where))
    entrant = coercer.fields({k: v for k, v in given.items() if k in keys.own}, keys.own, path)
    entrant["sheet"] = sheet(coercer, nested, keys, f"{path}.sheet")
    for part, schemas in (("sheet", keys.sheet), ("wounds", keys.wounds)):
        loose = {k: v for k, v in given.items() if k in schemas and k not in keys.own}
        for key, value in coercer.fields(loose, schemas, f"{path}.{part}").items():
            if key in entrant.setdefault(part, {}):
                raise loose[key].refusal("", f"{quoted(key)} is also under {part}; keep one")
            entrant[part][key] = value
    return {key: value for key, value in entrant.items() if value != {}}
