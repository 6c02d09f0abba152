"""Checks that a free roll has just the dice that were called for, and the total that they give.

The audit and the Python client both run this, and clients/web/src/client/freeRolls.ts mirrors it.
`DiceChecker` checks that the faces follow from their draw.
"""

import re
from collections.abc import Iterator
from itertools import chain

from haymaker.kernel import events
from haymaker.kernel.comparison import differing_fields
from haymaker.kernel.events.free_rolls import part_of, roll_called
from haymaker.kernel.expressions import DiceRequest, Pool, read_expression
from haymaker.kernel.expressions.parser import MOST_DICE
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.rolls import FREE_PART

READS = (events.FreeRollCalled, events.DiceRolled, events.ExpressionCalled, events.ExpressionRolled)
"""The events whose fields the checker needs. For any other, the type's name is enough."""

_NUMBER = re.compile(r"-?\d+")
_STARTS_A_DRAW = ("witness_left", "draw_opened", "draw_revealed")
_NOT_AS_CALLED = "it is not the free roll that was called for"


class FreeRollChecker:
    """Takes the events of known types in order, and raises `BrokenLog` at the first fault."""

    def __init__(self) -> None:
        self._seq = 0
        self._plain: events.FreeRollCalled | None = None
        self._call: events.ExpressionCalled | None = None
        self._called_at = 0
        self._throws: list[tuple[int, ...]] = []
        self._due: Iterator[DiceRequest] = iter(())
        self._rolling = False
        """Its link is revealed or its dice are real, so nothing else may come until it is done."""

    @property
    def unfinished(self) -> bool:
        return self._call is not None

    def check(
        self, seq: int, name: str, event: events.Event | None, *, waiting: bool, withheld: bool
    ) -> None:
        """Check an event. `waiting` says whether a draw was awaiting its witnesses before it."""
        self._seq, call = seq, self._call
        if name == "fight_forked":
            self._plain = self._call = None
            return
        self._follow_plain_roll(event)
        if call is None:
            self._require(not _is_part(event), "it is part of a free roll that nobody called for")
            if isinstance(event, events.ExpressionCalled):
                self._begin(event, withheld)
        elif not self._rolling:
            in_turn = waiting or name in _STARTS_A_DRAW
            self._require(in_turn, f"it is {name}, where a draw must follow")
            self._rolling = name == "draw_revealed"
        elif isinstance(event, events.DiceRolled):
            self._check_part(call, event)
        elif isinstance(event, events.ExpressionRolled):
            self._check_result(call, event, withheld)
            self._call = None
        else:
            announces = call.entered and isinstance(event, events.FreeRollCalled) and event.entered
            self._require(announces, f"it is {name}, in the middle of a free roll")

    def _require(self, holds: object, problem: str) -> None:
        if not holds:
            raise BrokenLog(self._seq, problem)

    def _follow_plain_roll(self, event: events.Event | None) -> None:
        if isinstance(event, events.FreeRollCalled):
            self._plain = event
        elif isinstance(event, events.DiceRolled) and (call := self._plain):
            self._plain = None
            due = events.DiceRolled.of(call.roll.as_roll(), event.faces, call.entered)[0]
            self._require(event.bare() == due, f"{_NOT_AS_CALLED}, which comes to {due.total}")

    def _begin(self, call: events.ExpressionCalled, withheld: bool) -> None:
        possible = 1 <= sum(abs(pool.count) for pool in call.pools) <= MOST_DICE
        self._require(possible, "it calls for dice that a free roll cannot have")
        if not withheld:
            try:
                expression = read_expression(call.expression or "", "expression")
            except Refusal as refusal:
                raise BrokenLog(self._seq, f"it is not legal: {refusal.message}") from None
            self._require(
                expression.pools == call.pools, "its dice are not those of its expression"
            )
        self._call, self._called_at, self._rolling = call, self._seq, call.entered
        self._throws = []
        self._due = chain.from_iterable(map(self._waves, call.pools))

    def _waves(self, pool: Pool) -> Iterator[DiceRequest]:
        yield DiceRequest(pool.count, pool.sides)
        waves = 0
        while wanted := pool.explosion(self._throws[-1], waves):
            yield wanted
            waves += 1

    def _check_part(self, call: events.ExpressionCalled, roll: events.DiceRolled) -> None:
        part = part_of(call.fighter, roll.faces, roll.sides).as_roll()
        same = roll.bare() == events.DiceRolled.of(part, roll.faces, call.entered)[0]
        due = next(self._due, None) == (len(roll.faces), roll.sides)
        self._require(same and due, "these are not the dice that the free roll calls for next")
        self._throws.append(roll.faces)

    def _check_result(
        self, call: events.ExpressionCalled, result: events.ExpressionRolled, withheld: bool
    ) -> None:
        self._require(next(self._due, None) is None, "it leaves out some of the free roll's dice")
        answers = (result.call, result.fighter) == (self._called_at, call.fighter)
        self._require(answers, _NOT_AS_CALLED)
        called, throws = call.called(self._called_at), iter(self._throws)
        if called is not None and not withheld:
            *_, due = roll_called(called, lambda _: next(throws))
            # The working may be worded in any way, but readers take the total from its end.
            shown = _NUMBER.findall(result.working or "")[-1:]
            agrees = shown == [str(due.total)] and not differing_fields(result.bare(), due)
            self._require(agrees, f"it is not what its dice come to, {due.total}")


def _is_part(event: events.Event | None) -> bool:
    if isinstance(event, events.DiceRolled):
        return event.purpose == FREE_PART
    if isinstance(event, events.FreeRollCalled):
        return event.roll.part
    return isinstance(event, events.ExpressionRolled)
