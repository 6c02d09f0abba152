"""Cuts typed or pasted text into dice, numbers, signs and words."""

import re
from typing import NamedTuple

# Books print dashes for minus and a cross for times, and some keyboards type full-width forms.
# Each character maps to one, so that a token's place is also its place in what was typed.
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((*range(0x2010, 0x2016), 0x2212, 0xFE63), ord("-")),
    **dict.fromkeys((0xD7, 0x2715, 0x2217, 0x22C5, 0xB7), ord("*")),
    **dict.fromkeys((0xF7, 0x2215), ord("/")),
    **dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF), ord(" ")),
}
_TIMES = r"x(?=\s*[0-9(])"
_ENDS = rf"(?:(?!\w|[.,][0-9])|(?={_TIMES}))"
_TOKEN = re.compile(
    rf"""
    (?P<dice>
        (?:(?P<count>[0-9]+)\s*)? d \s* (?P<sides>[0-9]+|%|f)
        (?P<explodes>\s*!)?
        (?:\s*(?P<keeping>kh|kl|dh|dl|k(?=\s*[0-9])) (?:\s*(?P<how_many>[0-9]+))?)?
        (?(explodes)|(?P<explodes_last>\s*!)?)
        {_ENDS})
    | (?P<number>[0-9]+{_ENDS})
    | (?P<sign>[-+*/()]|{_TIMES})
    | (?P<word>\w+(?:[.,][0-9]\w*)*)
    | (?P<other>\S)
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    """One of `dice`, `number`, `sign`, `word` and `other`."""
    text: str
    match: re.Match[str]


def plain_signs(text: str) -> str:
    return text.translate(_PLAIN)


def tokens_of(text: str) -> list[Token]:
    return [
        Token(each.lastgroup or "", "*" if each["sign"] in ("x", "X") else each[0], each)
        for each in _TOKEN.finditer(plain_signs(text))
    ]
