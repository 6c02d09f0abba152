"""Checks that a free roll of an expression has just the dice called for, and the right total.

Whether those dice follow from their draw is checked as for any other roll.
"""

import re
from collections.abc import Iterator
from itertools import chain

from haymaker.audit.context import EventContext
from haymaker.kernel import events
from haymaker.kernel.comparison import differing_fields
from haymaker.kernel.events.free_rolls import part_of, roll_called
from haymaker.kernel.expressions import Pool, Wanted, read_expression
from haymaker.kernel.expressions.parser import MOST_DICE
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.rolls import FREE_PART

_NUMBER = re.compile(r"-?\d+")
_STARTS_A_DRAW = (events.WitnessLeft, events.DrawOpened, events.DrawRevealed)


class ExpressionChecker:
    def __init__(self) -> None:
        self._call: events.ExpressionCalled | None = None
        self._called_at = 0
        self._throws: list[tuple[int, ...]] = []
        self._due: Iterator[Wanted] = iter(())
        self._rolling = False
        """Its link is revealed or its dice are real, so nothing else may come until it is done."""

    def see(self, now: EventContext) -> None:
        event, call = now.event, self._call
        if isinstance(event, events.FightForked):
            self._call = None
        elif call is None:
            now.require(not _is_part(event), "it is part of a free roll that nobody called for")
            if isinstance(event, events.ExpressionCalled):
                self._begin(now, event)
        elif not self._rolling:
            in_turn = now.table.draw is not None or isinstance(event, _STARTS_A_DRAW)
            now.require(in_turn, f"it is {event.wire_name()}, where a draw must follow")
            self._rolling = isinstance(event, events.DrawRevealed)
        elif isinstance(event, events.DiceRolled):
            self._check_part(now, call, event)
        elif isinstance(event, events.ExpressionRolled):
            self._check_result(now, call, event)
            self._call = None
        else:
            announces = call.entered and isinstance(event, events.FreeRollCalled) and event.entered
            now.require(announces, f"it is {event.wire_name()}, in the middle of a free roll")

    def conclude(self, last: EventContext, whole: bool) -> None:
        unfinished = self._call is not None and last.after.table.draw is None
        last.require(not (whole and unfinished), "the log ends in the middle of a free roll")

    def _begin(self, now: EventContext, call: events.ExpressionCalled) -> None:
        possible = 1 <= sum(abs(pool.count) for pool in call.pools) <= MOST_DICE
        now.require(possible, "it calls for dice that a free roll cannot have")
        if not now.withheld:
            try:
                pools = read_expression(call.expression or "", "expression").pools
            except Refusal as refusal:
                raise BrokenLog(now.seq, f"it is not legal: {refusal.message}") from None
            now.require(pools == call.pools, "its dice are not those of its expression")
        self._call, self._called_at, self._rolling = call, now.seq, call.entered
        self._throws = []
        self._due = chain.from_iterable(map(self._waves, call.pools))

    def _waves(self, pool: Pool) -> Iterator[Wanted]:
        yield Wanted(pool.count, pool.sides)
        waves = 0
        while wanted := pool.explosion(self._throws[-1], waves):
            yield wanted
            waves += 1

    def _check_part(
        self, now: EventContext, call: events.ExpressionCalled, roll: events.DiceRolled
    ) -> None:
        part = part_of(call.fighter, roll.faces, roll.sides).as_roll()
        same = roll.bare() == events.DiceRolled.of(part, roll.faces, call.entered)[0]
        due = next(self._due, None) == (len(roll.faces), roll.sides)
        now.require(same and due, "these are not the dice that the free roll calls for next")
        self._throws.append(roll.faces)

    def _check_result(
        self, now: EventContext, call: events.ExpressionCalled, result: events.ExpressionRolled
    ) -> None:
        now.require(next(self._due, None) is None, "it leaves out some of the free roll's dice")
        answers = (result.call, result.fighter) == (self._called_at, call.fighter)
        now.require(answers, "it is not the free roll that was called for")
        called, throws = call.called(self._called_at), iter(self._throws)
        if called is not None and not now.withheld:
            *_, due = roll_called(called, lambda _: next(throws))
            # The working may be worded in any way, but readers take the total from its end.
            shown = _NUMBER.findall(result.working or "")[-1:]
            agrees = shown == [str(due.total)] and not differing_fields(result.bare(), due)
            now.require(agrees, f"it is not what its dice come to, {due.total}")


def _is_part(event: events.Event) -> bool:
    if isinstance(event, events.DiceRolled):
        return event.purpose == FREE_PART
    if isinstance(event, events.FreeRollCalled):
        return event.roll.part
    return isinstance(event, events.ExpressionRolled)
