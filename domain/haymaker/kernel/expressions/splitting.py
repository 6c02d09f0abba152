"""Parts a dice expression from the words after it, without ever taking dice for words."""

import re
from collections.abc import Collection
from itertools import pairwise

from haymaker.kernel.expressions.parser import Parser
from haymaker.kernel.expressions.tokens import Token
from haymaker.kernel.expressions.tree import Expression

_QUOTED = re.compile('["\u201c](.*)["\u201d]', re.DOTALL)
_SEPARATORS = ",:;#"
_CHANGES_THE_DICE = re.compile(
    r"\b(adv|dis|disadv|(dis)?advantage|(drop|keep)\w* (the )?([0-9]+|low|high|best|worst)\w*)\b",
    re.IGNORECASE,
)
_QUOTE_IT = 'put the label in "quotes"'


def split_expression(text: str, field: str, names: Collection[str] = ()) -> tuple[Expression, str]:
    """Read `1d20 - 1 climb` as 1d20-1 and "climb". Words in quotes are taken as they stand."""
    parser = Parser(text, field, names)
    expression = parser.expression()
    if not parser.ahead:
        return expression, ""
    first = parser.ahead[0]
    words = text[first.match.start() :].lstrip(_SEPARATORS).strip()
    if quoted := _QUOTED.fullmatch(words):
        return expression, quoted[1].strip()
    joined = not text[first.match.start() - 1].isspace() and first.text not in _SEPARATORS + "[("
    if joined or _starts_like_a_sum(parser.ahead):
        parser.refuse_next()
    if _holds_a_sum(parser.ahead):
        parser.refuse(
            f"has dice or a sum among its words. Put all of the sum first, or {_QUOTE_IT}"
        )
    changing = _CHANGES_THE_DICE.search(words)
    if changing and not any(pool.keep for pool in expression.pools):
        keeping = "2d20kh1 keeps the higher of two, 2d20kl1 the lower, and 4d6kh3 the best three"
        parser.refuse(f"would not roll {changing[0]!r}: {keeping}. Type it so, or {_QUOTE_IT}")
    return expression, words


def _starts_like_a_sum(tokens: list[Token]) -> bool:
    first = next((each for each in tokens if each.text != "("), tokens[0])
    return first.kind in ("number", "dice", "sign") or first.text in ("!", "<", ">", "=", "%", "^")


def _holds_a_sum(tokens: list[Token]) -> bool:
    signed = any(a.text in "+-*/" and b.kind == "number" for a, b in pairwise(tokens))
    return signed or any(each.kind == "dice" for each in tokens)
