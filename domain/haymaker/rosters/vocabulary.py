"""The words that people use for a key or a column."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

ALIASES: Mapping[str, tuple[str, ...]] = {
    "ruleset": ("rules", "system"),
    "fighters": ("combatants", "characters", "roster"),
    "options": ("settings",),
    "name": ("fighter", "character", "combatant", "fighter name", "character name"),
    "side": ("team", "faction"),
    "sheet": ("stats",),
    "at": ("position", "hex"),
    "control": ("controller", "controlled by"),
    "count": ("quantity", "qty"),
    "damage": ("damage taken",),
    "conditions": ("condition",),
    "bod": ("body",),
    "health": ("hp", "hit points"),
    "armour": ("av", "armour value"),
    "damage_die": ("damage dice", "dmg die"),
    "damage_type": ("dmg type",),
    "attack_favour": ("favour",),
    "initiative": ("init",),
    "unarmed_combat": ("unarmed",),
    "holding": ("in hand",),
    "shock_factor": ("sf",),
}
"""Beside a field's own name and title. Each counts only where a schema has that field."""

_UNITS = frozenset({"", "hexes", "m", "yn", "yesno", "sides", "optional", "required"})
_GLOSSED = re.compile(r"([^()\[\]]+)[(\[]([^()\[\]]*)[)\]]")


def fold(word: str) -> str:
    """Without letter case, spacing, punctuation or the difference between UK and US spelling."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word[:200]).casefold()))
    return letters.replace("armor", "armour").replace("favor", "favour")


class Vocabulary:
    def __init__(self, keys: Iterable[str], titles: Iterable[tuple[str, str]] = ()) -> None:
        self.keys = tuple(keys)
        aliases = [(key, alias) for key in self.keys for alias in ALIASES.get(key, ())]
        spellings = (*aliases, *titles, *zip(self.keys, self.keys, strict=True))
        self._keys = {fold(spelling): key for key, spelling in spellings}

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Vocabulary":
        """From the `properties` of a JSON schema."""
        return cls(properties, [(key, each.get("title", key)) for key, each in properties.items()])

    def find(self, word: str) -> str | None:
        if key := self._keys.get(fold(word)):
            return key
        if glossed := _GLOSSED.fullmatch(word[:200].strip()):
            # "Strength (STR)" says one thing twice, but "Health (current)" says something new.
            key, gloss = self._keys.get(fold(glossed[1])), fold(glossed[2])
            return key if gloss in _UNITS or self._keys.get(gloss) == key else None
        return None

    def hint(self, word: str) -> str:
        if near := difflib.get_close_matches(fold(word), list(self._keys), n=1, cutoff=0.65):
            return f"did you mean {self._keys[near[0]]}?"
        return f"choose from {', '.join(self.keys)}."
