"""From a file to an encounter that the referee will take."""

import re
from typing import Any, Literal

from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.limits import Limits
from haymaker.rosters import fighters, tables
from haymaker.rosters.coercion import Coercer, keyed, known_key
from haymaker.rosters.documents import read_document
from haymaker.rosters.nodes import List, Map, Node, Null, Text
from haymaker.rosters.schemas import keys_of, schema_of
from haymaker.rosters.text import decode
from haymaker.rosters.vocabulary import Vocabulary

_DOCUMENT = re.compile(
    r"""\A(\s|//.*+)*+(\{|\[\s*+[{"'\]])|^ *+- +(&\w+ +)?\{"""
    r"""|^ *+(- +)?["']?(fighters|name|id)["']? *:|^ruleset *:[^,;\t\n]*\n\w+:""",
    re.IGNORECASE | re.MULTILINE,
)


def read_encounter(
    data: bytes, name: str = "", ruleset: str | None = None, limits: Limits | None = None
) -> Encounter:
    """Raises a refusal that names the line or row.

    The file's name is only a hint at its format. `ruleset` is for files that do not name their own.
    """
    text = decode(data)
    is_table = _is_table(text, name.lower())
    given = {} if is_table else _top_level(read_document(text))
    listed = tables.read_table(text) if is_table else fighters.listed(given.pop("fighters", None))
    rules = _ruleset(ruleset, given.pop("ruleset", None), listed)
    if is_table:
        tables.check_columns(listed, rules)
    coercer = Coercer()
    schemas = schema_of(Encounter)["properties"]
    schemas = {**schemas, "options": schema_of(rules.state_type.options_type)}
    written = {"ruleset": rules.name, **coercer.fields(given, schemas, "")}
    written["fighters"] = fighters.entrants(coercer, listed, rules)
    try:
        encounter = parse(Encounter, written)
        # Setting it up is the one full check. A lobby needs no dice, and `bytes` gives zeros.
        InMemoryFight(encounter.model_copy(update={"start": False}), bytes, limits=limits)
    except Refusal as refusal:
        raise coercer.located(refusal) from None
    return encounter


def read_form(data: bytes, rules: RuleSet, form: Literal["sheet", "options"]) -> dict[str, Any]:
    """One sheet, or a fight's options, from JSON or YAML with the same forgiving spellings."""
    node, coercer, kinds = read_document(decode(data)), Coercer(), rules.state_type
    shape = kinds.sheet_type if form == "sheet" else kinds.options_type
    if not isinstance(node, Map):
        raise node.refusal(form, "should be a map of keys to values")
    written: Any = (
        fighters.sheet(coercer, node, keys_of(rules), form)
        if form == "sheet"
        else coercer.value(node, schema_of(shape), form)
    )
    try:
        shape.read(written, form)
    except Refusal as refusal:
        raise coercer.located(refusal) from None
    return dict(written)


def _is_table(text: str, name: str) -> bool:
    if name.endswith((".json", ".yaml", ".yml")):
        return False
    return name.endswith((".csv", ".tsv", ".tab")) or not _DOCUMENT.search(text)


def _top_level(document: Node) -> dict[str, Node]:
    if isinstance(document, List):
        return {"fighters": document}
    if not isinstance(document, Map):
        raise document.refusal("", "should be an encounter, with `ruleset` and `fighters`")
    known = Vocabulary.of(schema_of(Encounter)["properties"])
    return keyed(document, lambda key, _: known_key(key, known), "")


def _ruleset(asked: str | None, written: Node | None, listed: list[Map]) -> RuleSet:
    named = [Text("the request", asked) if asked else None, written]
    named += fighters.rulesets_among(listed)
    chosen: RuleSet | None = None
    for node in named:
        if node is not None and not isinstance(node, Null):
            rules = fighters.ruleset_named(node)
            if chosen not in (None, rules):
                raise node.refusal("ruleset", f"is {rules.name}, but the fight is {chosen.name}")
            chosen = rules
    return chosen or fighters.infer_ruleset(listed)
