"""Runs the shared dice checker in an audit, and adds the arithmetic of free rolls to it."""

import msgspec

from haymaker.audit.checks.expressions import ExpressionChecker
from haymaker.audit.context import EventContext
from haymaker.audit.report import Check, counted
from haymaker.kernel import events
from haymaker.kernel.events.opaque import OPAQUE
from haymaker.log.dice_checker import DiceChecker, Drawn, Source
from haymaker.log.secret_roll_checker import SecretRollChecker

__all__ = ["Drawn", "Draws", "Source"]


class Draws(DiceChecker):
    def __init__(self) -> None:
        super().__init__()
        self._free_roll: events.FreeRollCalled | None = None
        self._expressions = ExpressionChecker()
        self.secret_rolls = SecretRollChecker()

    def see(self, now: EventContext) -> None:
        event = now.event
        self.check(now.seq, msgspec.msgpack.decode(now.logged.record.body))
        if isinstance(event, OPAQUE):
            return
        if isinstance(event, events.FreeRollCalled):
            self._free_roll = event
        elif isinstance(event, events.FightForked):
            self._free_roll = None
        elif isinstance(event, events.DiceRolled) and (call := self._free_roll):
            self._free_roll = None
            due = events.DiceRolled.of(call.roll.as_roll(), event.faces, call.entered)[0]
            if event.bare() != due:
                del self.sources[now.seq]
            now.require(event.bare() == due, "it is not the free roll that was called for")
        self._expressions.see(now)
        waiting, real = now.table.draw is not None, now.state.options.dice == "table"
        self.secret_rolls.check(now.event.wire_name(), now.logged.record, waiting, real)

    def conclude(self, last: EventContext, whole: bool) -> Check:
        if whole:
            self.check_end()
        self._expressions.conclude(last, whole)
        entered = sum(source.draw is None for source in self.sources.values())
        rolls, draws = counted(len(self.sources) - entered, "roll"), len(self.draws)
        detail = f"{rolls} from {counted(draws, 'draw')}, with no link, draw or witness skipped"
        if secret := len(self.secret_rolls.levels):
            detail += f"; {counted(secret, 'secret roll')}"
        return Check("pass", detail + (f"; {entered} entered from real dice" if entered else ""))
