"""Numbers and ticks, as people and spreadsheets write them."""

import re
import unicodedata
from fractions import Fraction

_YES = "yes y true t x 1 on ✓ ✔ ☑ ✅ ja wahr oui vrai sí si verdadero vero sim waar"
_NO = "no n false f 0 off none ☐ nein falsch non faux falso não nee onwaar"
_TICKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_BLANKS = frozenset({"", "-", "--", "null"})

_DASHES = dict.fromkeys([0x2010, 0x2011, 0x2012, 0x2013, 0x2014, 0x2212], "-")
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufe0f"
_EDGES = re.compile(f"^[\\s{_INVISIBLE[:-1]}]+")
# Three zeros after the mark could be thousands, and are left out.
_WHOLE = re.compile(r"([+-]?) ?(\d{1,15})(?:[.,](?:0{1,2}|0{4,16}))?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](\.[0-9]{1,16})?e[+-]0?[0-9]")
_DICE = re.compile(r"(\d{0,4}) ?d ?(\d{1,4})")
_KEPT_AS_TEXT = re.compile(r"""'(.*)|="(.*)"|=(.*)""")


def trimmed(text: str) -> str:
    return _EDGES.sub("", _EDGES.sub("", text)[::-1])[::-1]


def bare(text: str) -> str:
    """Return text in lower case and plain signs, without a spreadsheet's formula guard."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    text = text.translate(dict.fromkeys(map(ord, _INVISIBLE))).strip().lower()
    guarded = _KEPT_AS_TEXT.fullmatch(text)
    return guarded[guarded.lastindex or 0] if guarded else text


def is_blank(text: str) -> bool:
    return bare(text) in _BLANKS


def is_absent(text: str) -> bool:
    """Say whether the text is blank, or says in so many words that there is no value."""
    return is_blank(text) or bare(text) in ("none", "n/a", "na")


def tick(text: str) -> bool | None:
    return _TICKS.get(bare(text))


def whole_number(text: str) -> int | None:
    if _SCIENTIFIC.fullmatch(bare(text)):
        number = Fraction(bare(text))
        return int(number) if number.denominator == 1 else None
    written = _WHOLE.fullmatch(bare(text))
    return int(written[1] + written[2]) if written else None


def dice(text: str) -> tuple[int, int] | None:
    """Return how many dice are written, and of how many sides."""
    written = _DICE.fullmatch(bare(text))
    return (int(written[1] or 1), int(written[2])) if written else None
