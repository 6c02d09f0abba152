"""Reads whom a command is about: `Ana, Bo and Jackal 2`, a whole side, or `everyone`."""

import re
from collections.abc import Mapping, Sequence

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Refusal, invalid

Sides = Mapping[str, Sequence[str]]
"""The ids of the fighters on each side."""

_COMMA = re.compile(r"\s*,\s*(?:and\s+)?", re.IGNORECASE)
_AND = re.compile(r"\s+(?:and|&)\s+", re.IGNORECASE)
_FIRST_WORD = re.compile(r'"[^"]*"|[^\s,]*')


class Groups:
    """Knows each word for some fighters. An id wins over a name, and a name over a side."""

    def __init__(self, names: Mapping[str, str], sides: Sides) -> None:
        everyone = [key for side in sides.values() for key in side]
        self._meanings: dict[str, Sequence[str]] = {"everyone": everyone} if everyone else {}
        self._meanings |= {side.casefold(): ids for side, ids in sides.items() if ids}
        self._collective = set(self._meanings)
        namesakes: dict[str, list[str]] = {}
        for key, name in names.items():
            namesakes.setdefault(name.casefold(), []).append(key)
        own = namesakes | {key.casefold(): [key] for key in names}
        self._meanings |= own
        self._collective -= set(own)
        self._longest = max(map(len, self._meanings), default=0) + 2

    def first(self, text: str) -> tuple[Sequence[str], str] | None:
        """Give those whom the longest name at the start of the text means, and what follows it."""
        ends = [
            gap.start() for gap in re.finditer(r"[\s,]|$", text) if gap.start() <= self._longest
        ]
        for end in reversed(ends):
            word = text[:end].strip('"').casefold()
            if ids := self._meanings.get(word):
                if len(ids) > 1 and word not in self._collective:
                    raise invalid("fighters", f"who is meant? Type {' or '.join(ids)}")
                return ids, text[end:]
        return None

    def all_but_last(self, text: str) -> tuple[list[str], str]:
        """Read a list as far as its last fighter, whose name may run into a number after it."""
        listed: list[str] = []
        while found := self.first(text):
            ids, rest = found
            joined = _COMMA.match(rest) or _AND.match(rest)
            following = rest[joined.end() :] if joined else ""
            if joined and self.first(following):
                listed, text = [*listed, *ids], following
            elif joined and (joined.re is _COMMA or self._hint(following)):
                raise self.unknown(following)
            elif text[: len(text) - len(rest)].strip('"').casefold() in self._collective:
                return [*listed, *ids[:-1]], f'"{ids[-1]}"{rest}'
            else:
                break
        return listed, text

    def take(self, text: str) -> tuple[list[str], str]:
        """Read a whole list, and give what follows it."""
        listed, text = self.all_but_last(text.strip())
        if not (last := self.first(text)):
            raise self.unknown(text)
        return list(dict.fromkeys([*listed, *last[0]])), last[1].strip()

    def unknown(self, text: str) -> Refusal:
        word = _first_word(text)
        problem = f"no fighter or side is called {word!r}" if word else "a name is missing"
        return invalid("fighters", problem + self._hint(text))

    def _hint(self, text: str) -> str:
        return nearest(_first_word(text).casefold(), self._meanings)


def _first_word(text: str) -> str:
    return _FIRST_WORD.findall(text)[0].strip('"')[:80] if text else ""
