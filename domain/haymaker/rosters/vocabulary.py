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
    "reserve": ("in reserve", "reserves", "ambush", "in ambush"),
    "count": ("quantity", "qty"),
    "damage": ("damage taken",),
    "conditions": ("condition",),
    "holding": ("in hand",),
    "weapons": ("weapon", "arms"),
    "legend": ("key",),
    "effects": ("effect",),
    "surprised": ("surprise",),
    "modifier": ("mod", "bonus"),
    "rounds": ("duration",),
}
"""Other names for the keys of every rule set. A rule set's own are its `aliases`."""

_UNITS = frozenset({"", "hexes", "m", "yn", "yesno", "sides", "optional", "required"})
_GLOSSED = re.compile(r"([^()\[\]]+)[(\[]([^()\[\]]*)[)\]]")


def fold(word: str) -> str:
    """Remove letter case, spacing, punctuation and the differences of US spelling."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word[:200]).casefold()))
    return letters.replace("armor", "armour").replace("favor", "favour")


class Vocabulary:
    """Finds a key by any of its spellings. A key's own name wins over another key's alias."""

    def __init__(self, keys: Iterable[str], titles: Iterable[tuple[str, str]] = ()) -> None:
        self.keys = tuple(keys)
        aliases = [(key, alias) for key in self.keys for alias in ALIASES.get(key, ())]
        spellings = (*aliases, *titles, *zip(self.keys, self.keys, strict=True))
        self.spellings = {fold(spelling): key for key, spelling in spellings}
        self._pairs = {(fold(spelling), key) for key, spelling in spellings}

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> "Vocabulary":
        """Make one from the `properties` of a JSON schema, with their titles and `aliases`."""
        names = [
            (key, name)
            for key, each in properties.items()
            for name in (*each.get("aliases", ()), each.get("title", key))
        ]
        return cls(properties, names)

    def find(self, word: str) -> str | None:
        if key := self.spellings.get(fold(word)):
            return key
        if glossed := _GLOSSED.fullmatch(word[:200].strip()):
            # "Strength (STR)" says one thing twice, but "Health (current)" says something new.
            name, gloss = fold(glossed[1]), fold(glossed[2])
            if gloss in _UNITS:
                return self.spellings.get(name)
            both = (key for key in self.keys if {(name, key), (gloss, key)} <= self._pairs)
            return next(both, None)
        return None

    def hint(self, word: str) -> str:
        if near := difflib.get_close_matches(fold(word), list(self.spellings), n=1, cutoff=0.65):
            return f"did you mean {self.spellings[near[0]]}?"
        return f"choose from {', '.join(self.keys)}."
