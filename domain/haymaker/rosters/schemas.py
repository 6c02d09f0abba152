"""What each rule set lets a file say, taken from the types that check it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from haymaker.kernel.parsing import adapter
from haymaker.kernel.ruleset import RuleSet
from haymaker.referee.encounters import Entrant
from haymaker.rosters.vocabulary import Vocabulary, fold


def schema_of(shape: type) -> Mapping[str, Any]:
    """Its JSON schema, with every reference written out."""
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


class FighterKeys:
    """A fighter's keys under one rule set. The sheet's and the wounds may stand among the rest."""

    def __init__(self, rules: RuleSet) -> None:
        self.sheet = schema_of(rules.state_type.sheet_type)["properties"]
        self.own = dict(schema_of(Entrant)["properties"])
        self.wounds = {kind: {"type": "integer"} for kind in rules.wound_kinds}
        conditions = {"enum": [kind.id for kind in rules.conditions]}
        self.own["conditions"] = {"type": "array", "items": conditions}
        self.own["wounds"] = {"type": "object", "properties": self.wounds}
        self.on_sheet = Vocabulary.of(self.sheet)
        self.anywhere = Vocabulary.of({**self.wounds, **self.sheet, **self.own, "ruleset": {}})

    def find(self, word: str) -> str | None:
        """Exports write a nested key as `sheet.bod`."""
        outer, dot, inner = word.partition(".")
        return self.anywhere.find(inner if dot and fold(outer) in ("sheet", "wounds") else word)


keys_of = cache(FighterKeys)
