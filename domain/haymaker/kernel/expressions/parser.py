"""Reads a dice expression, or says what to type instead."""

import re
from collections.abc import Collection
from typing import NoReturn, cast

from haymaker.kernel.expressions.tokens import Token, tokens_of
from haymaker.kernel.expressions.tree import (
    FUDGE_SIDES,
    Brackets,
    Expression,
    Negative,
    Node,
    Operation,
    Operator,
    Pool,
    bounds,
)
from haymaker.kernel.refusals import invalid

MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_NUMBER = 99_999
LARGEST_TOTAL = 1_000_000_000
LONGEST_TEXT = 200

_LIKE = "should look like 2d6+1, 1d8+1d6 or 4d6kh3"


def read_expression(text: str, field: str, names: Collection[str] = ()) -> Expression:
    """Read text that is all expression. It may use the given names for numbers, in any case."""
    parser = Parser(text, field, names)
    expression = parser.expression()
    if parser.ahead:
        parser.refuse_next()
    return expression


class Parser:
    """Reads by recursive descent, and leaves in `ahead` whatever follows the expression."""

    def __init__(self, text: str, field: str, names: Collection[str]) -> None:
        if len(text) > LONGEST_TEXT:
            raise invalid(field, f"is longer than {LONGEST_TEXT} characters")
        self.ahead = tokens_of(text)
        self._text = text
        self._field = field
        self._names = {name.casefold(): name for name in names}

    def expression(self) -> Expression:
        expression = Expression(self._sum())
        # The log holds it written out, as `1d6` for `d6`, and that must be readable too.
        if len(str(expression)) > LONGEST_TEXT:
            raise invalid(self._field, f"is longer than {LONGEST_TEXT} characters when written out")
        if sum(pool.count for pool in expression.pools) > MOST_DICE:
            self.refuse(f"has more than {MOST_DICE} dice")
        extremes = bounds(expression.root, dict.fromkeys(expression.names, 1))
        if max(map(abs, extremes)) > LARGEST_TOTAL:
            self.refuse(f"could come to more than {LARGEST_TOTAL:,}")
        return expression

    def refuse(self, problem: str) -> NoReturn:
        raise invalid(self._field, f"{self._text.strip()!r} {problem}")

    def refuse_next(self) -> NoReturn:
        """Refuse the token that follows a whole term, where only a sign could."""
        token = self.ahead[0]
        before = "".join(self._text[: token.match.start()].split())
        after = self._text[token.match.start() :].strip()
        if token.kind in ("number", "dice") or token.text.casefold() in self._names:
            self.refuse(f"has no sign before {token.text}. Did you mean {before}+{after}?")
        if token.text == "(" and len(self.ahead) > 1 and self.ahead[1].kind != "word":
            inside = after[1:].partition(")")[0].replace(" ", "")
            if before.isdecimal():
                meant = f"just {inside}, if {before} is its average, or {before}*({inside})"
            else:
                meant = f"{before}+({inside}) or {before}*({inside})"
            self.refuse(f"has no sign before its bracket. Type {meant}")
        if token.text == ")":
            self.refuse("closes a bracket that it did not open")
        self.refuse(f"{_LIKE}, with nothing after it: leave out {after!r}")

    def _take(self, *signs: str) -> str | None:
        if self.ahead and self.ahead[0].text in signs:
            return self.ahead.pop(0).text
        return None

    def _sum(self) -> Node:
        node = self._product()
        while sign := self._take("+", "-"):
            node = Operation(node, cast(Operator, sign), self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while sign := self._take("*", "/"):
            right = self._signed()
            if sign == "/":
                self._check_divisor(Expression(right))
            node = Operation(node, cast(Operator, sign), right)
        return node

    def _check_divisor(self, divisor: Expression) -> None:
        if divisor.names or divisor.least() <= 0 <= divisor.highest():
            self.refuse(f"divides by {divisor}, which could be 0")

    def _signed(self) -> Node:
        return Negative(self._term()) if self._take("+", "-") == "-" else self._term()

    def _term(self) -> Node:
        if not self.ahead:
            self.refuse("ends with a sign: finish the sum" if self._text.strip() else _LIKE)
        token = self.ahead.pop(0)
        if token.kind == "dice":
            return self._pool(token)
        if token.kind == "number":
            if int(token.text) > LARGEST_NUMBER:
                self.refuse(f"has a number above {LARGEST_NUMBER:,}")
            return int(token.text)
        if token.text == "(":
            inner = self._sum()
            if not self.ahead:
                self.refuse("opens a bracket that it does not close")
            if not self._take(")"):
                self.refuse_next()
            return Brackets(inner)
        return self._names.get(token.text.casefold()) or self._refuse_term(token)

    def _refuse_term(self, token: Token) -> NoReturn:
        if re.search(r"[0-9][.,][0-9]", token.text):
            self.refuse("takes whole numbers with no commas. For a half, use /2")
        if re.fullmatch(r"[0-9]*[dD]", token.text):
            self.refuse(f"does not say how many sides. Did you mean {token.text.lower()}6?")
        if token.text.isalpha() and token.match.start():
            known = f", or one of {', '.join(self._names.values())}" if self._names else ""
            self.refuse(f"has {token.text!r} after a sign: put a number or dice there{known}")
        self.refuse(_LIKE)

    def _pool(self, token: Token) -> Pool:
        parts = token.match
        count, kind = int(parts["count"] or 1), parts["sides"].lower()
        sides = {"%": 100, "00": 100, "f": FUDGE_SIDES}.get(kind) or int(kind)
        if not (1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES):
            raise invalid(self._field, f"use 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides")
        explodes = bool(parts["explodes"] or parts["explodes_last"])
        if explodes and kind == "f":
            self.refuse("explodes Fudge dice, which cannot: leave out the !")
        keeping, keep = (parts["keeping"] or "").lower(), None
        if keeping:
            how_many = int(parts["how_many"] or 1)
            keep = count - how_many if keeping[0] == "d" else how_many
            if not 1 <= keep <= count:
                self.refuse(f"keeps {max(keep, 0)} of {count} dice: keep from 1 to {count}")
        return Pool(count, sides, kind == "f", explodes, keep, keeping in ("kl", "dh"))
