"""Reads what someone types after rolling real dice, as it is printed on them."""

import re
from collections.abc import Sequence

from haymaker.kernel.expressions import DiceRequest, Pool
from haymaker.kernel.expressions.tokens import plain_signs
from haymaker.kernel.refusals import Code, Refusal

_PERCENTILE = 100
_FUDGE = {"-": 1, "-1": 1, "0": 2, "_": 2, "blank": 2, "+": 3, "+1": 3, "1": 3}
_WORD = re.compile(r"[^\s,;\[\]]+")
_NUMBER = re.compile(r"[0-9]{1,4}")
_TENS_AND_UNITS = re.compile(r"([0-9])0?\+([0-9])")


def read_faces(typed: str | Sequence[int], pools: Sequence[Pool]) -> list[tuple[int, ...]]:
    """Return the faces of each pool in turn, and after an exploding pool those of each wave.

    Text is read as the dice are printed: 0 on a d10 is 10, and 00 on a d100 is 100. A list of
    numbers comes from a program, for which a 0 is more likely a mistake.
    """
    printed = isinstance(typed, str)
    words = _words(typed, pools) if isinstance(typed, str) else [str(face) for face in typed]
    throws: list[tuple[int, ...]] = []
    used = 0
    for pool in pools:
        wanted: DiceRequest | None = DiceRequest(pool.count, pool.sides)
        waves = 0
        while wanted is not None:
            taken = words[used : used + wanted.dice]
            if len(taken) < wanted.dice:
                raise _refusal(_too_few(pool, wanted, pools, exploded=waves > 0))
            throws.append(tuple([_face(word, pool, printed) for word in taken]))
            used += wanted.dice
            wanted, waves = pool.explosion(throws[-1], waves), waves + 1
    if used < len(words):
        raise _refusal(f"give {used} of them, not {len(words)}: {_each(pools)}")
    return throws


def _words(text: str, pools: Sequence[Pool]) -> list[str]:
    words = _WORD.findall(plain_signs(text).lower())
    if len(words) == 2 and list(pools) == [Pool(1, _PERCENTILE)]:
        return ["+".join(words)]
    if all(pool.fudge for pool in pools) and len(words) == 1 and set(words[0]) <= set("+-0_"):
        return list(words[0])
    return words


def _face(word: str, pool: Pool, printed: bool) -> int:
    if pool.fudge:
        if word not in _FUDGE:
            raise _refusal(f"a Fudge die shows +, - or 0, not {word!r}")
        return _FUDGE[word]
    pair = _TENS_AND_UNITS.fullmatch(word) if pool.sides == _PERCENTILE else None
    face = int(pair[1] + pair[2]) if pair else int(word) if _NUMBER.fullmatch(word) else -1
    if face == 0 and printed and pool.sides in (10, _PERCENTILE):
        return pool.sides
    if not 1 <= face <= pool.sides:
        raise _refusal(f"a d{pool.sides} shows from 1 to {pool.sides}, not {word!r}")
    return face


def _too_few(pool: Pool, wanted: DiceRequest, pools: Sequence[Pool], exploded: bool) -> str:
    if exploded:
        return f"a {pool.sides} explodes: roll {wanted.dice}d{pool.sides} more, and type that next"
    return f"give {sum(each.count for each in pools)} of them: {_each(pools)}"


def _each(pools: Sequence[Pool]) -> str:
    listed = ", then ".join(str(Pool(pool.count, pool.sides, pool.fudge)) for pool in pools)
    return f"what each die of {listed} shows, with spaces between"


def _refusal(problem: str) -> Refusal:
    return Refusal(Code.ILLEGAL_CHOICE, f"faces: {problem}", "faces")
