"""Rolls a weapon's damage dice."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from haymaker.kernel.arms.weapon import dice_of
from haymaker.kernel.events.rolling import WorkedOut
from haymaker.kernel.expressions import Pool
from haymaker.kernel.expressions.tree import MOST_EXPLOSIONS
from haymaker.kernel.procedures import Procedure, look, roll, self_contained
from haymaker.kernel.rolls import Roll
from haymaker.kernel.workings import Template, roll_expression, work_out_expression


@self_contained
def roll_damage(damage: str, die: Template) -> Procedure[int | None]:
    """Roll the dice of a weapon. Any modifiers of `die` fall on each of them by itself."""
    expression, first = dice_of(damage), die((yield from look()))
    if first is None or not first.modifiers:
        plain: int | None = yield from roll_expression(expression, die)
        return plain
    totals = []
    for pool in expression.pools:
        if (total := (yield from _die_by_die(pool, die))) is None:
            return None
        totals.append(total)
    whole: int | None = yield from work_out_expression(
        expression, totals, lambda state: (each := die(state)) and replace(each, modifiers=())
    )
    return whole


@self_contained
def _die_by_die(pool: Pool, die: Template) -> Procedure[int | None]:
    values = yield from _values(pool, die, pool.count)
    if values is None:
        return None
    total = sum([pool.worth(values[index]) for index in pool.kept(values)])
    if len(values) > 1 and (last := die((yield from look()))):
        shown = ", ".join(map(str, values))
        working = f"{pool} [{shown}] = {total}"
        if event := WorkedOut.of(last.fighter, last.purpose, last.sheets, total, (), working):
            yield event
    return total


@self_contained
def _values(pool: Pool, die: Template, dice: int) -> Procedure[tuple[int, ...] | None]:
    """Roll so many dice and those that they explode into. Sorting lets the odds merge orders."""
    if dice == 0:
        return ()
    values = yield from _values(pool, die, dice - 1)
    for _ in range(1 + MOST_EXPLOSIONS):
        value = None if values is None else (yield from roll(partial(_one, pool, die)))
        if values is None or value is None:
            return None
        values = tuple(sorted((*values, value), reverse=True))
        if not (pool.explodes and value == pool.sides):
            break
    return values


def _one(pool: Pool, die: Template, state: Any) -> Roll[int] | None:
    whole = die(state)
    return whole and replace(whole, count=1, sides=pool.sides, adjustments=())
