"""Runs the shared checkers of dice, free rolls and secret rolls in an audit."""

import msgspec

from haymaker.audit.context import EventContext
from haymaker.audit.report import Check, counted
from haymaker.kernel.events.opaque import OPAQUE
from haymaker.kernel.records import BrokenLog
from haymaker.log.checkers.dice import DiceChecker, Drawn, Source
from haymaker.log.checkers.free_rolls import FreeRollChecker
from haymaker.log.checkers.secret_rolls import SecretRollChecker

__all__ = ["Drawn", "Draws", "Source"]


class Draws(DiceChecker):
    def __init__(self) -> None:
        super().__init__()
        self._free_rolls = FreeRollChecker()
        self.secret_rolls = SecretRollChecker()

    def see(self, now: EventContext) -> None:
        event = now.event
        self.check(now.seq, msgspec.msgpack.decode(now.logged.record.body))
        if isinstance(event, OPAQUE):
            return
        name, waiting = event.wire_name(), now.table.draw is not None
        try:
            self._free_rolls.check(now.seq, name, event, waiting=waiting, withheld=now.withheld)
        except BrokenLog:
            self.sources.pop(now.seq, None)
            raise
        real = now.state.options.dice == "table"
        self.secret_rolls.check(name, now.logged.record, waiting, real)

    def conclude(self, last: EventContext, whole: bool) -> Check:
        if whole:
            self.check_end()
            unfinished = self._free_rolls.unfinished and not self.open
            last.require(not unfinished, "the log ends in the middle of a free roll")
        entered = sum(source.draw is None for source in self.sources.values())
        rolls, draws = counted(len(self.sources) - entered, "roll"), len(self.draws)
        detail = f"{rolls} from {counted(draws, 'draw')}, with no link, draw or witness skipped"
        if secret := len(self.secret_rolls.levels):
            detail += f"; {counted(secret, 'secret roll')}"
        return Check("pass", detail + (f"; {entered} entered from real dice" if entered else ""))
