"""Numbers and attacks written briefly, as in one cell of a spreadsheet."""

import re
from typing import Any

from haymaker.kernel.expressions.tokens import plain_signs, tokens_of

EXAMPLE = "Sword: 1d20+STR vs AC, 1d8+STR; Sling: d100 under Aim, 1d4, range 12"

_NAME = re.compile(r"[^\W\d]\w{0,39}")
_NUMBER = re.compile(r"(\S+?)[\s:=]*?\s*([-+]?[0-9]{1,5})")
_ROLL = re.compile(r"(.+?)\s+(vs\.?|against|under)\s+(.+)", re.IGNORECASE)
_RANGE = re.compile(r"(?:range|reach)[\s:=]*([0-9]{1,4})\s*(?:m|hex(?:es)?)?", re.IGNORECASE)
_DAMAGE_WORD = re.compile(r"^(?:damage|dmg)[\s:=]+|\s+(?:damage|dmg)$", re.IGNORECASE)


def names_in(text: str) -> tuple[str, ...]:
    """List the words of a sum, which are the numbers that it looks up."""
    words = (token.text for token in tokens_of(text[:200]) if token.kind == "word")
    return tuple(dict.fromkeys(word for word in words if _NAME.fullmatch(word)))


def has_dice(text: str) -> bool:
    return any(token.kind == "dice" for token in tokens_of(text[:200]))


def numbers(written: Any) -> Any:
    """Read `AC 15, STR +3`, and check that each name is one that dice can use."""
    if isinstance(written, str):
        pairs = []
        for part in filter(str.strip, re.split(r"[,;\n]", plain_signs(written))):
            if (found := _NUMBER.fullmatch(part.strip())) is None:
                raise ValueError(f"has {part.strip()[:40]!r}, but should read like: AC 15, STR 3")
            pairs.append((found[1].rstrip(":="), int(found[2])))
    elif isinstance(written, dict):
        pairs = list(written.items())
    else:
        return written
    seen: set[str] = set()
    for name, _ in pairs:
        if not isinstance(name, str) or names_in(name) != (name,):
            raise ValueError(f"{str(name)[:40]!r} should be one word, and not look like dice")
        if name.casefold() in seen:
            raise ValueError(f"gives {name} twice")
        seen.add(name.casefold())
    return dict(pairs)


def attacks(written: Any) -> Any:
    listed = [written] if isinstance(written, str | dict) else written
    if not isinstance(listed, list | tuple):
        return written
    read: list[Any] = []
    for each in listed:
        parts = re.split(r"[;\n]", each) if isinstance(each, str) else ()
        read += [_attack(part) for part in parts if part.strip()] if parts else [each]
    return read


def _attack(text: str) -> dict[str, Any]:
    """Read one attack. `vs` names the target's defence, and `under` the attacker's own skill."""
    name, colon, rest = text[:600].partition(":")
    attack: dict[str, Any] = {"name": name.strip()}
    for part in filter(None, map(str.strip, rest.split(","))):
        given: dict[str, Any] = {"damage": _DAMAGE_WORD.sub("", part)}
        if roll := _ROLL.fullmatch(part):
            under = roll[2].lower() == "under"
            given = {"roll": roll[1], "skill" if under else "defence": roll[3], "under": under}
        elif reach := _RANGE.fullmatch(part):
            given = {"range": int(reach[1])}
        if given.keys() & attack.keys():
            colon = ""
        attack |= given
    if not colon or "damage" not in attack:
        raise ValueError(f"has {text.strip()[:80]!r}, but should read like: {EXAMPLE}")
    # A stat block gives an attack as its bonus alone, and leaves the d20 unsaid.
    if "roll" in attack and not has_dice(attack["roll"]):
        meant = f"1d20+{attack['roll']}".replace("++", "+").replace("+-", "-")
        raise ValueError(f"has {text.strip()[:80]!r}, whose roll has no dice; write {meant[:80]}")
    if attack["damage"].startswith("+") and not has_dice(attack["damage"]):
        raise ValueError(f"has {text.strip()[:80]!r}, but should read like: {EXAMPLE}")
    return attack
