"""Weapons written briefly, as in one cell: `Spear 1d8+1 reach 2; Knife 1d4`."""

import re
from collections.abc import Collection
from typing import Any

from haymaker.kernel.arms.weapon import Weapon
from haymaker.kernel.expressions.tokens import plain_signs
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid

_NONE = ("", "-", "none", "nothing", "unarmed", "n/a")
_BETWEEN_WEAPONS = re.compile(r"[;|\n]")
_QUOTED_NAME = re.compile(r'\s*["\u201c]([^"\u201d]+)["\u201d]')
_BULLET = re.compile(r"\A\s*(?:[-*\u2022\u2013]|[0-9][.)])\s+")
_POOL = r"[0-9]*d(?:[0-9]+|%|f)!?(?:k[hl]?[0-9]*|d[hl][0-9]*)?!?"
_DICE = rf"{_POOL}(?:\s*[-+*/x]\s*(?:{_POOL}|[0-9]+))*"
_BEFORE_A_NAME_AND_DICE = re.compile(
    rf",(?=\s*(?!damage|dmg)[^\W\d][^,\d]*[\s(:]{_POOL})", re.IGNORECASE
)
_NUMBER = r"[-+]?[0-9]+(?:[.,][0-9]+)?"
_TWO_HANDS = r"(?:two|2)[- ]?hand(?:ed|s)|2h"
_PHRASES: dict[str, dict[str, Any]] = {
    _TWO_HANDS: {"hands": 2},
    r"(?:one|1)[- ]?hand(?:ed)?|1h": {"hands": 1},
    r"natural": {"hands": 0},
    r"thrown": {"thrown": True},
}
_SHORTHANDS = {
    "damage": rf"(?:(?:damage|dmg)[\s:=]*)?({_DICE})",
    "wdm": r"[x*]\s*([0-9]+(?:[.,][0-9]+)?)",
    "score": r"([0-9]+)\s*%",
    "shots": r"([0-9]+)\s*shots?(?![\s:=]*[0-9])",
}
_WORD_VALUES = ("type", "length", "second")
_ENDS = r"(?=[\s,)]|$)"
_GAP = " \t,():"
_UNIT = r"(?:\s*(?:m|met(?:re|er)s?|hex(?:es)?|%))?"
_OTHER_UNIT = re.compile(r"[0-9]\s*(ft|feet|foot|yds?|yards?|sq|squares?)\b", re.IGNORECASE)


def items(text: str) -> list[str]:
    if text.strip().casefold() in _NONE:
        return []
    parts = [part for item in _BETWEEN_WEAPONS.split(text) for part in _at_commas(item)]
    return [_BULLET.sub("", part).strip() for part in parts if part.strip()]


def _at_commas(text: str) -> list[str]:
    """Part `Spear 1d8, Knife 1d4` at its comma, since a weapon has only one set of dice."""
    parts = _BEFORE_A_NAME_AND_DICE.split(text) if len(text) <= 400 else [text]
    armed = all(re.search(rf"\b{_POOL}", part, re.IGNORECASE) for part in parts)
    return parts if armed else [text]


def read_brief(text: str, kind: type[Weapon], where: str) -> dict[str, Any]:
    """Read one weapon. Its name runs up to its first figure, unless it is in quotes."""
    fields = [name for name in kind.__dataclass_fields__ if name not in ("name", "bare_word")]
    plain = plain_signs(text[:400])
    if quoted := _QUOTED_NAME.match(plain):
        name, at = text[quoted.start(1) : quoted.end(1)], quoted.end()
    else:
        starts = (gap.end() for gap in re.finditer(r"[\s,(:]+", plain))
        at = next((at for at in starts if _figure(plain, at, fields)), len(plain))
        name = text[:at].strip(_GAP.replace(")", "") + "-\u2013\u2014")
        if "," in name:
            raise invalid(where, f"{name!r} looks like two weapons; part them with a semicolon")
        if re.fullmatch(_DICE, name, re.IGNORECASE):
            raise invalid(where, f"{name!r} needs a name before its dice, such as: Club {name}")
    if unit := _OTHER_UNIT.search(plain, at):
        raise invalid(where, f"{name!r} has a distance in {unit[1]}; give it in metres")
    weapon: dict[str, Any] = {"name": name}
    while (at := len(plain) - len(plain[at:].lstrip(_GAP))) < len(plain):
        given, at = _figure(plain, at, fields) or _bare_word(plain, at, kind, weapon, where)
        if twice := given.keys() & weapon.keys():
            problem = f"gives {min(twice)} twice; part weapons with a semicolon"
            raise invalid(where, f"{text!r} {problem}")
        weapon |= given
    _require_plain_dice(weapon, where)
    if not quoted:
        _require_no_figure_in_name(weapon, fields, where)
    return _said_by_name(name) | weapon


def _said_by_name(name: str) -> dict[str, Any]:
    """Take a `Two-handed sword` at its word."""
    return {"hands": 2} if re.match(rf"(?:{_TWO_HANDS}) ", plain_signs(name), re.IGNORECASE) else {}


def _require_plain_dice(weapon: dict[str, Any], where: str) -> None:
    """Refuse signs that mean one thing in a sum, and another in a list of weapons."""
    name, dice = weapon["name"], weapon.get("damage", "").lower()
    if "x" in dice:
        advice = f"write {dice.replace('x', '*')} to multiply, or list the weapon once for each"
        raise invalid(where, f"{name!r} has {dice!r}, which could be a count; {advice}")
    if re.search(r"/\s*[0-9]*\s*d", dice):
        advice = "give one set of dice, or list it as two weapons"
        raise invalid(
            where, f"{name!r} has {dice!r}, which would divide one by the other; {advice}"
        )


def _figure(text: str, at: int, fields: Collection[str]) -> tuple[dict[str, Any], int] | None:
    def found(pattern: str) -> re.Match[str] | None:
        return re.compile(rf"(?:{pattern}){_ENDS}", re.IGNORECASE).match(text, at)

    for pattern, meaning in _PHRASES.items():
        if match := found(pattern):
            return meaning, match.end()
    for field in fields:
        value = r"(\w+)" if field in _WORD_VALUES else rf"({_NUMBER}){_UNIT}"
        for way in (_SHORTHANDS.get(field), rf"{field}[\s:=]*\b{value}|{field}[\s:=]+{value}"):
            if way and (match := found(way)):
                written = match[match.lastindex or 0]
                whole = field != "damage" and re.fullmatch(r"[-+]?[0-9]+", written)
                return {field: int(written) if whole else written}, match.end()
    return None


def _bare_word(
    text: str, at: int, kind: type[Weapon], weapon: dict[str, Any], where: str
) -> tuple[dict[str, Any], int]:
    word, *after = text[at:].replace(",", " , ").replace(")", " ").split()
    fields = [name for name in kind.__dataclass_fields__ if name not in ("name", "bare_word")]
    if word.lower() in ("shield", "buckler"):
        raise invalid(where, f"{weapon['name']!r} is followed by a shield; give that under Shield")
    hint = None if word.lower() == "and" else nearest(word, fields)
    numbered = after and re.fullmatch(_NUMBER, after[0])
    parted = word.lower() == "and" or (text[:at].rstrip().endswith(",") and word[0].isupper())
    if kind.bare_word and word.isalpha() and not (hint or numbered or parted):
        return {kind.bare_word: word}, at + len(word)
    if word.lower() in fields:
        raise invalid(where, f"{weapon['name']!r} has no value after {word!r}")
    advice = hint or f"; name each figure ({', '.join(fields)}), and part weapons with a semicolon"
    raise invalid(where, f"{weapon['name']!r} has {word[:40]!r}, which is not understood{advice}")


def _require_no_figure_in_name(weapon: dict[str, Any], fields: Collection[str], where: str) -> None:
    """Refuse `Knife 60` and `Spear raech 2`, but take `Colt 45 2d6` for a name and its dice."""
    name, *rest = weapon["name"].split() or [""]
    figures = [word for word in rest if re.match(r"[-+]?[0-9]", word)]
    settled = "score" in weapon if "score" in fields else len(rest) == 1 and "damage" in weapon
    # In `Sword 2 d6`, the number may be how many dice there are.
    settled = settled and not weapon.get("damage", "").lower().startswith("d")
    if figures and not (settled and len(figures) == 1 and figures[0].isdecimal()):
        advice = f"name the figure ({', '.join(fields)}), or put the whole name in quotes"
        raise invalid(where, f"{name!r} is followed by {figures[0]!r}; {advice}")
