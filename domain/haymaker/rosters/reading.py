"""Reads a file as an encounter that the referee will take."""

import re
from typing import Any, Literal

from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.limits import Limits
from haymaker.referee.maps import lay_out
from haymaker.rosters import fighters, rule_sets, scalars
from haymaker.rosters.coercion import Coercer, keyed, known_key
from haymaker.rosters.documents import read_document
from haymaker.rosters.nodes import List, Map, Node, Null, Text
from haymaker.rosters.schemas import Schema, form_schema, keys_of, schema_of
from haymaker.rosters.spreadsheets import tables, workbooks
from haymaker.rosters.spreadsheets.columns import select_columns
from haymaker.rosters.spreadsheets.grids import Table, read_separated
from haymaker.rosters.text import check_size, decode
from haymaker.rosters.vocabulary import Vocabulary
from haymaker.rules import current

_MOST_WARNINGS = 30
_DRAWN = ("map", "legend")
_DOCUMENT = re.compile(
    r"""\A(\s|//.*+)*+(\{|\[\s*+[{"'\]])|^ *+- +(&\w+ +)?\{"""
    r"""|^ *+(- +)?["']?(fighters|name|id)["']? *:|^ruleset *:[^,;\t\n]*\n\w+:""",
    re.IGNORECASE | re.MULTILINE,
)


def read_encounter(
    data: bytes,
    name: str = "",
    ruleset: str | None = None,
    limits: Limits | None = None,
    sheet: str | None = None,
) -> Encounter:
    """Read a file, or raise a refusal that names the line or row.

    The file's name is only a hint at its format. `ruleset` is for files that do not name their own,
    and `sheet` chooses among a workbook's. What was skipped or guessed is in the `warnings`.
    """
    warnings: list[str] = []
    check_size(data)
    content = _content(data, name.lower(), sheet, warnings)
    if isinstance(content, Table):
        given, listed = {}, tables.read_table(content, warnings)
    else:
        given = _top_level(content)
        listed = fighters.listed(given.pop("fighters", None))
    rules = rule_sets.named(ruleset, given.pop("ruleset", None), listed)

    def read_as(rules: RuleSet) -> Encounter:
        selected, noticed = listed, list(warnings)
        if isinstance(content, Table):
            selected = select_columns(listed, rules, "row" if content.turned else "column", noticed)
        encounter = _encounter(given, selected, rules, limits)
        if len(noticed) > _MOST_WARNINGS:
            noticed[_MOST_WARNINGS - 1 : -1] = ["More rows were skipped or in doubt."]
        return encounter.model_copy(update={"warnings": tuple(noticed)}) if noticed else encounter

    return read_as(rules) if rules else rule_sets.read_as_inferred(listed, read_as)


def read_form(
    data: bytes, rules: RuleSet, form: Literal["sheet", "options"], whole: bool = True
) -> dict[str, Any]:
    """Read one sheet, or a fight's options, from JSON or YAML with the same spellings.

    One that is not `whole` holds only changes, which cannot be checked by themselves.
    """
    node, coercer, kinds = read_document(decode(data, [])), Coercer(), rules.state_type
    shape = kinds.sheet_type if form == "sheet" else kinds.options_type
    if not isinstance(node, Map):
        raise node.refusal(form, "should be a map of keys to values")
    written: Any = (
        fighters.sheet(coercer, node, keys_of(rules), form)
        if form == "sheet"
        else coercer.value(node, form_schema(rules, shape), form)
    )
    try:
        if whole:
            shape.read(written, form)
    except Refusal as refusal:
        raise coercer.located(refusal) from None
    return dict(written)


def _content(data: bytes, name: str, sheet: str | None, warnings: list[str]) -> Table | Node:
    if workbooks.is_workbook(data):
        return workbooks.read_workbook(data, sheet, warnings)
    if sheet:
        raise Refusal(Code.INVALID, "Only an .xlsx or .ods file has sheets to choose from", "sheet")
    text = decode(data, warnings)
    return read_separated(text) if _is_table(text, name) else read_document(text)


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
    loose = tuple(e for e in document.entries if _is_an_option(e[0], known))
    rest = Map(
        document.where, tuple(e for e in document.entries if e not in loose), document.inherited
    )
    given = keyed(rest, lambda key, _: known_key(key, known), "")
    options = given.get("options", Null(document.where))
    if loose and isinstance(options, Map):
        given["options"] = Map(options.where, (*options.entries, *loose), options.inherited)
    elif loose and isinstance(options, Null):
        given["options"] = Map(options.where, loose)
    elif loose:
        raise options.refusal("options", "should be a map of keys to values")
    return given


def _is_an_option(key: Text, known: Vocabulary) -> bool:
    """Say whether a key at the top level is some rule set's option, written outside `options`."""
    return not known.find(key.text) and any(
        Vocabulary.of(form_schema(each, each.state_type.options_type)["properties"]).find(key.text)
        for each in current().values()
    )


def _encounter(
    given: dict[str, Node], listed: list[Map], rules: RuleSet, limits: Limits | None
) -> Encounter:
    coercer = Coercer()
    schemas = schema_of(Encounter)["properties"]
    schemas = {**schemas, "options": form_schema(rules, rules.state_type.options_type)}
    schemas["effects"] = _effects_schema(schemas["effects"], rules)
    typed = {key: node for key, node in given.items() if key not in _DRAWN}
    written = {"ruleset": rules.name, **coercer.fields(typed, schemas, "")}
    for key in _DRAWN:
        if key in given and not isinstance(given[key], Null):
            coercer.note(key, given[key])
            written[key] = _as_drawn(given[key])
    written["fighters"] = fighters.entrants(coercer, listed, rules)
    try:
        encounter = parse(Encounter, written)
        # Setting it up is the one full check. A lobby needs no dice, and `bytes` gives zeros.
        InMemoryFight(encounter.model_copy(update={"start": False}), bytes, limits=limits)
    except Refusal as refusal:
        raise coercer.located(refusal) from None
    return lay_out(encounter).encounter


def _effects_schema(schema: Schema, rules: RuleSet) -> Schema:
    fields = dict(schema["items"]["properties"])
    fields["fighters"] = fields["fighters"] | {"aliases": ("on", "who", "fighter", "side")}
    fields["kind"] = {"anyOf": [{"enum": rules.wound_kinds}, {"type": "null"}]}
    return {**schema, "items": {**schema["items"], "properties": fields}}


def _as_drawn(node: Node, key: str = "") -> object:
    """Return a map or a legend with its spaces, and the case of its characters, untouched."""
    if isinstance(node, Text):
        return scalars.tick(node.text) if key in ("open", "locked") else node.text
    if isinstance(node, List):
        return [_as_drawn(item) for item in node.items]
    if isinstance(node, Map):
        entries = keyed(node, lambda k, _: k.text if len(k.text) < 3 else k.text.lower(), "map")
        return {name: _as_drawn(value, name) for name, value in entries.items()}
    return None
