"""The words in which a rule does arithmetic that the table should be able to follow."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from haymaker.kernel.adjustments import Adjustment, adjusted, at_least, plus
from haymaker.kernel.events.rolling import WorkedOut
from haymaker.kernel.expressions import Expression, Pool
from haymaker.kernel.expressions.tree import MOST_EXPLOSIONS, NO_NUMBERS, Numbers
from haymaker.kernel.procedures import Procedure, look, roll, self_contained
from haymaker.kernel.rolls import Modifier, Roll, as_total

Template = Callable[[Any], Roll[Any] | None]


def work_out(
    fighter: str | None, purpose: str, start: int, *adjustments: Adjustment, sheets: tuple[str, ...]
) -> Procedure[int]:
    """Adjust a number and log each step. `sheets` are the fighters whose numbers it gives away."""
    if shown := WorkedOut.of(fighter, purpose, sheets, start, adjustments):
        yield shown
    return adjusted(start, adjustments)


def roll_expression(
    expression: Expression, dice: Template, numbers: Numbers = NO_NUMBERS
) -> Procedure[Any]:
    """Roll an expression as if it were the dice of a `Roll`, and return that roll's reading.

    The roll's own `count` and `sides` are not used. Its favour goes to the first pool, and its
    bonuses, floor and adjustments follow the whole expression. Like `roll`, this gives None if
    the roll stops making sense.
    """
    totals: list[int] = []
    for pool in expression.pools:
        total = yield from _roll_pool(pool, dice, favoured=not totals)
        if total is None:
            return None
        totals.append(total)
    return (yield from work_out_expression(expression, totals, dice, numbers))


def work_out_expression(
    expression: Expression, totals: list[int], dice: Template, numbers: Numbers = NO_NUMBERS
) -> Procedure[Any]:
    """Finish `roll_expression`, given the total of each pool."""
    whole = dice((yield from look()))
    if whole is None:
        return None
    start, working = expression.combine(totals, numbers)
    adjustments = (
        *[plus(m.source, m.value, m.rule) for m in whole.modifiers if m.kind == "bonus"],
        *([] if whole.least is None else [at_least(whole.least)]),
        *whole.adjustments,
    )
    shown = WorkedOut.of(whole.fighter, whole.purpose, whole.sheets, start, adjustments, working)
    if shown:
        yield shown
    return whole.read(adjusted(start, adjustments))


def _roll_pool(pool: Pool, dice: Template, favoured: bool) -> Procedure[int | None]:
    """Roll a pool.

    Exploding dice are rolled one at a time, since a rule learns only a roll's total.
    """
    if not pool.explodes:
        return (yield from roll(partial(_as_roll, pool, dice, favoured)))
    thrown = yield from _waves(pool, dice, favoured, 1 + MOST_EXPLOSIONS)
    return None if thrown is None else sum(thrown.counted)


class _Thrown(NamedTuple):
    """All that matters of some exploding dice, so that the odds can merge throws that agree."""

    counted: tuple[int, ...]
    """The faces that are kept so far, in order of size; or if the pool keeps all, their sum."""
    due: int
    """The dice that the next wave has."""

    def with_faces(self, pool: Pool, faces: tuple[int, ...], due: int) -> "_Thrown":
        every = sorted((*self.counted, *faces))
        kept = [every[index] for index in pool.kept(every)]
        return _Thrown(tuple(kept) if pool.keep else (sum(kept),), due)


@self_contained
def _waves(pool: Pool, dice: Template, favoured: bool, waves: int) -> Procedure[_Thrown | None]:
    """Roll the pool and then what it explodes into, for so many waves in all."""
    if waves == 1:
        return (yield from _wave(pool, dice, favoured, pool.count))
    before = yield from _waves(pool, dice, favoured, waves - 1)
    if before is None or not before.due:
        return before
    last = yield from _wave(pool, dice, False, before.due)
    return last and before.with_faces(pool, last.counted, last.due)


@self_contained
def _wave(pool: Pool, dice: Template, favoured: bool, count: int) -> Procedure[_Thrown | None]:
    before = (yield from _wave(pool, dice, favoured, count - 1)) if count > 1 else _Thrown((), 0)
    if before is None:
        return None
    face = yield from roll(partial(_as_roll, Pool(1, pool.sides), dice, favoured and count == 1))
    if face is None:
        return None
    return before.with_faces(pool, (face,), before.due + (face == pool.sides))


def _as_roll(pool: Pool, dice: Template, favoured: bool, state: Any) -> Roll[int] | None:
    whole = dice(state)
    if whole is None:
        return None
    count = pool.keep or pool.count
    modifiers = [m for m in whole.modifiers if favoured and m.kind == "favour"]
    if dropped := pool.count - count:
        modifiers.append(Modifier(str(pool), -dropped if pool.lowest else dropped, "favour"))
    if pool.fudge:
        modifiers.append(Modifier("Fudge dice count 2 less", -2 * count, "bonus"))
    return replace(
        whole, count=count, sides=pool.sides, modifiers=tuple(modifiers), read=as_total,
        needed=None, least=None, adjustments=(),
    )  # fmt: skip
