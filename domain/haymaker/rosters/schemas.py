"""What each rule set lets a file say, taken from the types that check it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from haymaker.kernel.arms.sheets import ArmedSheet
from haymaker.kernel.parsing import adapter
from haymaker.kernel.refusals import label_for
from haymaker.kernel.ruleset import RuleSet
from haymaker.referee.encounters import Entrant
from haymaker.rosters import scalars
from haymaker.rosters.nodes import Node, Null, Text
from haymaker.rosters.vocabulary import Vocabulary, fold

Schema = Mapping[str, Any]


def schema_of(shape: type) -> Mapping[str, Any]:
    """Return a type's JSON schema, with every reference written out."""
    return _schema_of(shape)


@cache
def _schema_of(shape: type) -> Mapping[str, Any]:
    whole = adapter(shape).json_schema()

    def written_out(part: Any) -> Any:
        if isinstance(part, list):
            return [written_out(each) for each in part]
        if not isinstance(part, dict):
            return part
        named = whole["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
        merged = named | part
        return {k: written_out(v) for k, v in merged.items() if k not in ("$ref", "$defs")}

    schema: dict[str, Any] = written_out(whole)
    return schema


def form_schema(rules: RuleSet, form: type) -> Schema:
    """Return the schema of a sheet or of the options, with the rule set's aliases on its fields."""
    schema = schema_of(form)
    fields = schema["properties"].items()
    named = {key: {**each, "aliases": rules.aliases.get(key, ())} for key, each in fields}
    return {**schema, "properties": named}


class FighterKeys:
    """A fighter's keys under one rule set. The sheet's and the wounds may stand among the rest."""

    def __init__(self, rules: RuleSet) -> None:
        self.sheet = form_schema(rules, rules.state_type.sheet_type)["properties"]
        self.is_armed = issubclass(rules.state_type.sheet_type, ArmedSheet)
        self.own = dict(schema_of(Entrant)["properties"])
        self.wounds = {kind: {"type": "integer"} for kind in rules.wound_kinds}
        conditions = {"enum": [kind.id for kind in rules.conditions]}
        self.own["conditions"] = {"type": "array", "items": conditions}
        self.own["wounds"] = {"type": "object", "properties": self.wounds}
        self.on_sheet = Vocabulary.of(self.sheet)
        self.anywhere = Vocabulary.of({**self.wounds, **self.sheet, **self.own, "ruleset": {}})
        self._aliased = {
            fold(alias): key for key in self.sheet for alias in rules.aliases.get(key, ())
        }

    def find(self, word: str) -> str | None:
        """Find the key that a word names. Exports write a nested key as `sheet.bod`."""
        outer, dot, inner = word.partition(".")
        return self.anywhere.find(inner if dot and fold(outer) in ("sheet", "wounds") else word)

    def label(self, key: str) -> str:
        return label_for(key, self.sheet.get(key, {}).get("title"))

    def die_meant(self, word: str, value: Node) -> str | None:
        """Take `damage: 1d8` for the damage die, where `damage: 8` is damage already taken."""
        die = self.on_sheet.find(f"{word} die")
        return die if die and isinstance(value, Text) and scalars.dice(value.text) else None

    def settled(self, key: str, value: Node) -> str:
        """Choose by its value between the two fields that one word can name."""
        text = value.text if isinstance(value, Text) else None
        if isinstance(value, Null) or (text is not None and scalars.is_absent(text)):
            return key
        if key == "weapon" and self.is_armed and (text is None or scalars.tick(text) is None):
            return "weapons"
        if text and key in self._aliased and scalars.whole_number(text) is not None:
            return self._aliased[key] if "enum" in self.sheet.get(key, ()) else key
        return key


keys_of = cache(FighterKeys)
